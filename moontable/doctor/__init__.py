"""The checks of `moontable doctor`. Each one yields findings, and contacts only what is configured."""
