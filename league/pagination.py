"""Page numbers for REST lists."""

from collections.abc import Sequence

from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request


class ListPagination(PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200

    def paginate_list[T](self, items: Sequence[T], request: Request) -> list[T]:
        return self.paginate_queryset(items, request) or []
