"""Admin pages for knowledge bases. Every write goes through a service."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from league.accounts.admin import ServiceAdmin, is_operator_playing
from league.errors import ServiceError
from werewolf.knowledge import admin_files, selectors
from werewolf.knowledge.models import Generation, KnowledgeBase, Lesson, Review, Training
from werewolf.knowledge.services import generations, lessons, queues, review_lessons
from werewolf.knowledge.templatetags.knowledge_filters import format_points
lazy from werewolf.players.features.catalogue import FEATURES
lazy from werewolf.players.policy.tactics import TACTICS

# A fixed list, because a `python:` player name would execute code.
OPPONENT_CHOICES = [("", _("A varied pool")), *((name, name) for name in ("textbook", "random", "blank", "builtin"))]
MAX_TRAINING_GAMES = 1_000_000


class AddableAdmin(ServiceAdmin):
    """`add_fields` are the fields of the add form. On the change form, only `editable_fields` are writable."""

    add_fields: list[str]
    editable_fields: list[str] = []

    def has_add_permission(self, request: HttpRequest) -> bool:
        return admin.ModelAdmin.has_add_permission(self, request)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.fields if obj else self.add_fields

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [name for name in self.fields or () if name not in self.editable_fields] if obj else []


def _is_confirmed(request: HttpRequest) -> bool:
    return "confirmed" in request.POST


def _render_confirmation(
    model_admin: ServiceAdmin, request: HttpRequest, warning: Any, rows: QuerySet, describe_loss: Callable[[Any], str]
) -> HttpResponse:
    """Render the page that asks before the requested action, with what each of `rows` would lose."""
    action = request.POST["action"]
    losses = [(row.pk, describe_loss(row)) for row in rows]
    title = getattr(model_admin, action).short_description
    return model_admin.render_page(
        request, "knowledge/admin_confirm.html", title, warning=warning, losses=losses, action=action
    )


class LessonForm(forms.ModelForm):
    def clean(self) -> None:
        cleaned_data = self.cleaned_data
        if not self.errors and "text" in self.fields:
            try:
                lessons.clean_lesson_text(
                    cleaned_data.get("partition", self.instance.partition), cleaned_data["title"], cleaned_data["text"]
                )
            except ServiceError as error:
                raise forms.ValidationError(error.detail) from None


@admin.register(Lesson)
class LessonAdmin(AddableAdmin):
    form = LessonForm
    list_display = ["format_title", "league", "partition", "status", "pinned", "source", "format_trial_effect"]
    list_filter = ["status", "partition", "source", "pinned", "league"]
    list_select_related = ["league"]
    search_fields = ["title", "text"]
    add_fields = ["league", "partition", "title", "text"]
    editable_fields = ["title", "text"]
    fields = [
        *add_fields,
        "status",
        "retired_for",
        "pinned",
        "source",
        "author",
        "format_trial_effect",
        "uses",
        "created_at",
    ]
    topic_fields = ["league", "partition", "format_title", "format_text", "format_parameters", "status", "source"]
    actions = ["approve", "pin", "unpin", "retire", "restore", "roll_back"]
    change_list_template = "knowledge/change_list.html"

    def get_urls(self) -> list[URLPattern]:
        file_routes = [
            path(f"{name}/", self.admin_site.admin_view(partial(view, self)), name=f"knowledge-{name}")
            for name, view in (("import", admin_files.import_file), ("export", admin_files.export_file))
        ]
        return [*file_routes, *super().get_urls()]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.topic_fields if obj and obj.topic else super().get_readonly_fields(request, obj)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.topic_fields if obj and obj.topic else super().get_fields(request, obj)

    @admin.display(description=_("title"), ordering="title")
    def format_title(self, lesson: Lesson) -> str:
        return str(lesson)

    @admin.display(description=_("text"))
    def format_text(self, lesson: Lesson) -> str:
        return lesson.get_wording(selectors.get_page_language())[1]

    @admin.display(description=_("Measured lessons"))
    def format_parameters(self, lesson: Lesson) -> str:
        language = selectors.get_page_language()
        titles = [(FEATURES.get(key) or TACTICS[key]).title[language] for key in lesson.parameter_keys]
        return format_html_join("", "<p>{}</p>", zip(titles))

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Deny changes to an operator in a running game, who could alter the lessons that its other seats read."""
        return super().has_change_permission(request, obj) and not is_operator_playing(request)

    def get_list_display(self, request: HttpRequest) -> Any:
        """Show the full text of pending lessons, because approval puts it into prompts."""
        is_pending_filter = request.GET.get("status__exact") == Lesson.Status.PENDING
        return ["title", "text", "league", "partition", "author"] if is_pending_filter else self.list_display

    @admin.display(description=_("effect on winning"))
    def format_trial_effect(self, lesson: Lesson) -> str:
        return f"{format_points(lesson.effect)} ({lesson.given} / {lesson.withheld})" if lesson.effect else "–"

    def save_model(self, request: HttpRequest, obj: Lesson, form: Any, change: bool) -> None:
        if change:
            if not obj.topic:
                lessons.edit_lesson(obj, obj.title, obj.text)
            return
        proposal = lessons.propose_lesson(
            obj.league, obj.partition, obj.text, title=obj.title, source=Lesson.Source.OPERATOR
        )
        obj.pk = proposal.lesson.pk
        obj.refresh_from_db()
        if proposal.merged:
            self.message_user(request, _("The league already had this lesson, so the two were merged."), messages.INFO)
        if not obj.in_play:
            self.message_user(request, _("It is not in play: %s.") % obj.get_status_display(), messages.WARNING)

    @admin.action(description=_("Approve"), permissions=["change"])
    def approve(self, request: HttpRequest, queryset: QuerySet) -> None:
        self.apply_service(request, queryset, lessons.approve_lesson, _("approved"))

    @admin.action(description=_("Pin"), permissions=["change"])
    def pin(self, request: HttpRequest, queryset: QuerySet) -> None:
        self.apply_service(request, queryset, lessons.pin_lesson, _("pinned"))

    @admin.action(description=_("Unpin"), permissions=["change"])
    def unpin(self, request: HttpRequest, queryset: QuerySet) -> None:
        self.apply_service(request, queryset, partial(lessons.pin_lesson, pinned=False), _("unpinned"))

    @admin.action(description=_("Retire or reject"), permissions=["change"])
    def retire(self, request: HttpRequest, queryset: QuerySet) -> None:
        self.apply_service(request, queryset, lessons.retire_lesson, _("retired"))

    @admin.action(description=_("Restore"), permissions=["change"])
    def restore(self, request: HttpRequest, queryset: QuerySet) -> None:
        self.apply_service(request, queryset, lessons.restore_lesson, _("restored"))

    @admin.action(description=_("Roll back the latest edit"), permissions=["change"])
    def roll_back(self, request: HttpRequest, queryset: QuerySet) -> HttpResponse | None:
        if not _is_confirmed(request):
            warning = _("This wording is lost, with the results of its trial.")
            return _render_confirmation(self, request, warning, queryset, lambda lesson: lesson.text)
        self.apply_service(request, queryset, lessons.roll_back_lesson, _("rolled back"))
        return None


@admin.register(KnowledgeBase)
class KnowledgeBaseAdmin(AddableAdmin):
    list_display = ["league", "generation", "trusted", "games"]
    list_select_related = ["league"]
    add_fields = ["league", "began_blank"]
    fields = [*add_fields, "generation", "trusted", "games"]
    actions = ["measure_current_generation", "reset_to_shipped", "reset_to_blank"]
    change_list_template = "knowledge/change_list.html"
    change_form_template = "knowledge/knowledge_base_change_form.html"

    def save_model(self, request: HttpRequest, obj: KnowledgeBase, form: Any, change: bool) -> None:
        generations.get_or_create_knowledge_base(obj.league, obj.began_blank)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if base := context["original"]:
            context["measured_lessons"] = selectors.list_generation_lessons(
                generations.get_current_generation(base), selectors.get_page_language()
            )
        return super().render_change_form(request, context, *args, **kwargs)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.set_measured_lesson_state)
        return [path("<int:pk>/measured/", view, name="knowledge-measured"), *super().get_urls()]

    @method_decorator(require_POST)
    def set_measured_lesson_state(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        base = get_object_or_404(KnowledgeBase, pk=pk)
        for state, state_label in (
            ("pinned", _("pinned")),
            ("retired", _("retired")),
            ("learning", _("learning again")),
        ):
            if key := request.POST.get(state):
                generations.set_measured_lesson_state(base.pk, key, state)
                self.log_change(request, base, f"{key}: {state}")
                self.message_user(request, f"{key}: {state_label}", messages.SUCCESS)
        return redirect("admin:knowledge_knowledgebase_change", pk)

    @admin.action(description=_("Measure the current generation"), permissions=["change"])
    def measure_current_generation(self, request: HttpRequest, queryset: QuerySet) -> None:
        self.apply_service(request, queryset, lambda base: generations.retain_current_generation(base.pk), _("queued"))

    @admin.action(description=_("Start again from the shipped lessons"), permissions=["change"])
    def reset_to_shipped(self, request: HttpRequest, queryset: QuerySet) -> HttpResponse | None:
        return self._reset(request, queryset, blank=False)

    @admin.action(description=_("Start again from nothing"), permissions=["change"])
    def reset_to_blank(self, request: HttpRequest, queryset: QuerySet) -> HttpResponse | None:
        return self._reset(request, queryset, blank=True)

    def _reset(self, request: HttpRequest, queryset: QuerySet, blank: bool) -> HttpResponse | None:
        if not _is_confirmed(request):
            warning = _(
                "From its next game, the AI plays without what it has learned here. Rolling back a generation brings "
                "back the measured lessons, but not the deleted lessons or the pins. Other written lessons stay."
            )
            return _render_confirmation(self, request, warning, queryset, _describe_reset_loss)
        reset = review_lessons.reset_knowledge_base
        self.apply_service(request, queryset, lambda base: reset(base.pk, blank), _("started again"))
        return None


def _describe_reset_loss(base: KnowledgeBase) -> str:
    return _(
        "%(league)s: measured lessons replaced: %(measured)d; lessons with counts deleted: %(counted)d; "
        "pins and retirements cleared: %(overrides)d."
    ) % {
        "league": base.league,
        "measured": len(selectors.list_measured_lessons(generations.load_current_parameters(base), "en")),
        "counted": base.league.lessons.exclude(topic="").count(),
        "overrides": len(base.pinned) + len(base.retired),
    }


def _describe_rollback_loss(generation: Generation) -> str:
    base = generation.base
    return _("%(league)s: what generation %(number)d lacks leaves play. Games learned from since: %(games)d.") % {
        "league": base.league,
        "number": generation.number,
        "games": max(base.games - generation.games, 0),
    }


@admin.register(Generation)
class GenerationAdmin(ServiceAdmin):
    list_display = ("number", "base", "source", "games", "restores", "kept", "created_at")
    fields = readonly_fields = (*list_display, "format_lessons")
    list_filter = ["kept", "source", "base__league"]
    actions = ["roll_back"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).select_related("base__league").defer("packed")

    @admin.display(description=_("Lessons"))
    def format_lessons(self, generation: Generation) -> str:
        lessons = selectors.list_generation_lessons(generation, selectors.get_page_language())
        return format_html_join("", "<p><b>{}</b> {}</p>", ((lesson.title, lesson.text) for lesson in lessons))

    @admin.action(description=_("Roll the league back to this generation"), permissions=["change"])
    def roll_back(self, request: HttpRequest, queryset: QuerySet) -> HttpResponse | None:
        if len(queryset) > 1:
            self.message_user(request, _("Choose one generation."), messages.ERROR)
        elif not _is_confirmed(request):
            warning = _("Written lessons and their counts stay.")
            return _render_confirmation(self, request, warning, queryset, _describe_rollback_loss)
        else:
            self.apply_service(
                request,
                queryset,
                lambda row: generations.roll_back_to_generation(row.base_id, row.number),
                _("restored"),
            )
        return None


class TrainingForm(forms.ModelForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.fields:
            self.fields["games"] = forms.IntegerField(
                label=_("Games"), min_value=1, max_value=MAX_TRAINING_GAMES, initial=1000
            )
            self.fields["against"] = forms.ChoiceField(label=_("Opponent"), choices=OPPONENT_CHOICES, required=False)


@admin.register(Training)
class TrainingAdmin(AddableAdmin):
    form = TrainingForm
    list_display = ["league", "done", "games", "against", "state", "seen_at"]
    list_select_related = ["league"]
    add_fields = ["league", "games", "against", "seed"]
    fields = [*add_fields, "done", "state", "fault", "seen_at"]
    actions = ["stop", "resume"]

    def save_model(self, request: HttpRequest, obj: Training, form: Any, change: bool) -> None:
        if not change:
            obj.in_background = True
            obj.save()

    @admin.action(description=_("Stop"), permissions=["change"])
    def stop(self, request: HttpRequest, queryset: QuerySet) -> None:
        self.apply_service(request, queryset, queues.stop_training, _("stopped"))

    @admin.action(description=_("Resume"), permissions=["change"])
    def resume(self, request: HttpRequest, queryset: QuerySet) -> None:
        self.apply_service(request, queryset, queues.requeue_training, _("queued"))


@admin.register(Review)
class ReviewAdmin(ServiceAdmin):
    fields = readonly_fields = list_display = ("game", "league", "state", "generation", "fault")
    list_filter = ["state", "league"]
    actions = ["retry"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).select_related("game", "league").defer("packed")

    @admin.action(description=_("Try failed reviews again"), permissions=["change"])
    def retry(self, request: HttpRequest, queryset: QuerySet) -> None:
        self.apply_service(request, queryset, queues.requeue_review, _("queued"))
