"""Playwright's launch options for Chromium, without the background work that would compete with the page for CPU."""

import shutil

# The first line saves processes in each profile: two hidden address-bar pages and a spare renderer. The rest are from
# Playwright's own list, which this one replaces.
DISABLED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,"
    "DestroyProfileOnBrowserClose,HttpsUpgrades,LensOverlay,MediaRouter,PaintHolding,OptimizationHints,"
    "NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch"
)
LAUNCH_OPTIONS = {
    "executable_path": shutil.which("chromium"),  # The system's, or else the one that Playwright installed.
    # With no GPU, Chromium otherwise emulates one.
    "args": ["--disable-gpu", "--disable-software-rasterizer", f"--disable-features={DISABLED_FEATURES}"],
}
