"""Django's messages whose Chinese translation is missing or misleading. Marking them adds them to our catalogue."""

from django.utils.translation import gettext_noop

gettext_noop("Model name")
gettext_noop("Add link")
gettext_noop("Change or view list link")
gettext_noop("- Select an option -")
gettext_noop("Run")  # Django's 运行 means to run a program, but this button applies an admin action.
gettext_noop("Log out")  # Django's 注销 also means to delete an account.
gettext_noop("Task Result")  # These two are from django-tasks-db, which has no Chinese.
gettext_noop("Task Results")
