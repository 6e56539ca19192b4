"""The exceptions that services raise. This module imports no Django, so game rules can raise them too."""

lazy from django_stubs_ext import StrOrPromise


class ServiceError(Exception):
    """A rejected request that changed nothing. Every interface reports `code` and `detail`; HTTP also uses `status`."""

    status = 400

    def __init__(self, code: str, detail: StrOrPromise) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return str(self.detail)


class Forbidden(ServiceError):
    status = 403


class NotFound(ServiceError):
    status = 404


class Conflict(ServiceError):
    status = 409


class TooLarge(ServiceError):
    status = 413


class TooManyRequests(ServiceError):
    status = 429


class Unavailable(ServiceError):
    status = 503
