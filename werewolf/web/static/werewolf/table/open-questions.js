// The questions that the player has been asked since their last speech, each with preset answers.

import { callApi } from "../../site/api.js";
import { createElement, format, replaceChildren } from "../../site/dom.js";

const QUESTION_TEMPLATES = {
  role: gettext("Seat %(asker)s asks: what is your role?"),
  vote: gettext("Seat %(asker)s asks: how will you vote?"),
  check: gettext("Seat %(asker)s asks: whom did you check?"),
  opinion: gettext("Seat %(asker)s asks: what do you think of seat %(about)s?"),
  reason: gettext("Seat %(asker)s asks: what is your reason about seat %(about)s?"),
};

/** Returns a list that is filled when the server replies. `createPhraseButton(phrase)` creates each answer's button. */
export function createOpenQuestionList({ page, gameState, ownSeat }, createPhraseButton) {
  const list = createElement("ul.open-questions", { "aria-label": gettext("Questions to you") });
  const createItem = ({ asker, question, phrases }) =>
    createElement(
      "li",
      {},
      createElement("p", {}, format(QUESTION_TEMPLATES[question.topic], { asker, ...question })),
      createElement(
        "div.phrases",
        {},
        phrases.map((phrase) => createPhraseButton(phrase)),
      ),
    );
  // The questions are also in the log, so a failed request is ignored.
  if (navigator.onLine && gameState.events.some((event) => event.questions?.some(({ target }) => target === ownSeat)))
    callApi(page.urls.questions).then(
      ({ questions }) => replaceChildren(list, questions.map(createItem)),
      () => {},
    );
  return list;
}
