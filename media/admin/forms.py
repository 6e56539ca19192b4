"""Admin forms for generating and describing pictures."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from media import prompts, selectors
from media.models import Style
from media.slots import Slot
from media.text import MAX_PROMPT_LENGTH


class GenerateForm(forms.Form):
    """One style for all selected slots, and one prompt field for each slot."""

    style = forms.ChoiceField(label=_("Style preset"), required=False)
    candidates = forms.IntegerField(label=_("Candidates for each"), min_value=1, max_value=4, initial=1)

    def __init__(self, slot_names: dict[Slot, str], data: Any) -> None:
        super().__init__(data, initial={"style": "paper-cut"}, label_suffix="")
        self.slots = list(slot_names)
        self.styles = prompts.STYLES | {f"own-{style.pk}": (style.name, style.prompt) for style in Style.objects.all()}
        choices = [(key, name) for key, (name, _prompt) in self.styles.items()]
        self.fields["style"].choices = [*choices, ("", _("None: the prompt alone"))]  # type: ignore[attr-defined]
        for slot, name in slot_names.items():
            self.fields["-".join(slot)] = forms.CharField(
                label=_("Prompt for %(name)s") % {"name": name},
                initial=prompts.build_subject_prompt(slot, selectors.get_portrait_seed(slot)),
                max_length=MAX_PROMPT_LENGTH,
                widget=forms.Textarea({"rows": 2}),
            )

    def get_slot_prompts(self) -> dict[Slot, str]:
        style = self.styles[key][1] if (key := self.cleaned_data["style"]) else ""
        return {slot: prompts.append_style(self.cleaned_data["-".join(slot)], style) for slot in self.slots}


class DescribeForm(forms.Form):
    file = forms.FileField(label=_("Picture"), widget=forms.FileInput({"accept": "image/*"}))
    question = forms.CharField(label=_("Question (optional)"), required=False, max_length=MAX_PROMPT_LENGTH)
