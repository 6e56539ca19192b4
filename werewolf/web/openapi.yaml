# Werewolf's views, events and moves. An object with no `required` list has all of its properties.

WerewolfRole:
  type: string
  description: A site may install more roles, with their own actions, phases, claims and events.
  enum: [wolf, wolf_king, white_wolf_king, seer, witch, hunter, guard, idiot, knight, villager]

WerewolfBoard:
  properties:
    id: {type: string, description: "`custom` for a host's own counts.", examples: [standard-9]}
    roles: &counts
      type: object
      description: The number of seats with each role. Seats are numbered from 1.
      propertyNames: {$ref: "#/components/schemas/WerewolfRole"}
      additionalProperties: {type: integer, minimum: 0, maximum: 12}

WerewolfCustomBoard:
  description: >-
    6 to 12 seats: at least one wolf, god and villager, at most one of each special role, and fewer wolves than others.
    It is never rated.
  required: [roles]
  additionalProperties: false
  examples: [{roles: {wolf: 2, seer: 1, knight: 1, villager: 3}}]
  properties: {roles: *counts, id: {type: string, description: So that a view's `board` can be sent back.}}

WerewolfRules:
  properties: &options
    sheriff: {type: boolean}
    tied_players_vote: {type: boolean}
    tie_speeches: {type: boolean}
    last_words: {type: boolean}
    self_destruct: {type: boolean}
    wolves_win_on_majority: {type: boolean}
    witch_self_save: {type: string, enum: [first_night, never, always]}
    protected_and_saved_dies: {type: boolean}
    win_condition: {type: string, enum: [side, all]}

WerewolfRuleChanges: {properties: *options, required: [], additionalProperties: false}

WerewolfRulesText:
  properties:
    language: {type: string, enum: [en, zh]}
    board: &board {$ref: "#/components/schemas/WerewolfBoard"}
    rules: {$ref: "#/components/schemas/WerewolfRules"}
    role: &role_or_null {anyOf: [&role {$ref: "#/components/schemas/WerewolfRole"}, {type: "null"}]}
    text: &text {type: string}

WerewolfClaim:
  description: What a speech asserts, true or not. It may name only the board's roles and their powers.
  oneOf:
    - properties: {kind: {const: role}, role: *role}
      additionalProperties: false
    - properties: {kind: {const: check}, target: &seat {type: integer, minimum: 1, maximum: 12}, wolf: {type: boolean}}
      additionalProperties: false
    - properties: {kind: {type: string, enum: [saved, poisoned, protected, suspect, trust, vote]}, target: *seat}
      additionalProperties: false

WerewolfQuestion:
  description: What a speech asks of the seat `target`.
  required: [target, topic]
  additionalProperties: false
  properties:
    target: *seat
    topic: &topic {type: string, enum: [role, vote, check, opinion, reason]}
    about: {<<: *seat, description: "Required for `opinion` and `reason`, and refused otherwise."}

WerewolfAnswer:
  description: The question that a speech replies to. `seat` asked it.
  additionalProperties: false
  properties: {seat: *seat, topic: *topic}

WerewolfClaims:
  properties:
    claims: &claims {type: array, maxItems: 30, items: {$ref: "#/components/schemas/WerewolfClaim"}}
    questions: &questions {type: array, maxItems: 30, items: {$ref: "#/components/schemas/WerewolfQuestion"}}

WerewolfMove:
  description: Sending the same move for the same turn again is harmless.
  required: [action]
  additionalProperties: false
  examples: [{turn: 9, action: vote, target: 5}]
  properties:
    turn: {type: integer, description: The open turn's `id`. The last six actions need none.}
    sequence: {type: integer, description: "For a `kill` with no `turn`: the view's `sequence`, so that a resend is harmless."}
    action:
      type: string
      enum: [kill, seer, witch_save, witch_poison, witch_none, hunter, sheriff_run, sheriff_not, sheriff_stay,
             sheriff_quit, sheriff_vote, direction, speech, vote, pass_sheriff, protect,
             alive, knowledge, knowledge_skip, review, self_destruct, duel]
    target: &target {type: integer, minimum: 0, maximum: 12, description: A seat; 0 is nobody.}
    text:
      type: string
      maxLength: 2000
      description: "A speech, a word to the pack, a review, `left` or `right`, or one or two lesson ids."
    claims: {<<: *claims, description: "Left out, they are read from a speech's text."}
    questions: {<<: *questions, description: "Left out, they are read from a speech's text."}
    answers: &answers
      type: array
      maxItems: 30
      items: {$ref: "#/components/schemas/WerewolfAnswer"}
      description: "Left out, they are the questions to you since your last speech that your claims answer."

WerewolfAck:
  required: [ack]
  properties:
    ack:
      properties: {turn: {type: [integer, "null"]}, action: *text}
    lessons:
      description: For `knowledge`. They have a `text` when asked for by id.
      type: array
      items: {required: [id, partition, title], properties: {id: *text, partition: *text, title: *text, text: *text}}

WerewolfEvent:
  description: You get only the events that your seat may see. `n` counts them for you alone.
  oneOf:
    - title: role
      description: Your own. Wolves also get `pack`.
      required: [n, day, kind, seat, role]
      properties:
        <<: &event {n: &number {type: integer}, day: *number}
        kind: {const: role}
        seat: *seat
        role: *role
        pack: &seats {type: array, items: *seat}
    - title: night
      properties: {<<: *event, kind: {const: night}}
    - title: wolf_pick
      description: For living wolves.
      required: [n, day, kind, seat, target, text, round]
      properties:
        <<: *event
        kind: {const: wolf_pick}
        seat: *seat
        target: *target
        text: *text
        round: *number
        hidden: &hidden {const: true, description: A moderator has removed the text.}
        substitute: &substitute {const: true, description: The AI said it for an absent player.}
    - title: wolf_target
      description: For living wolves, and the witch while she has her antidote.
      properties: {<<: *event, kind: {const: wolf_target}, target: *target}
    - title: check
      description: For the seer.
      properties: {<<: *event, kind: {const: check}, target: *seat, wolf: {type: boolean}}
    - title: potion
      description: For the witch.
      properties: {<<: *event, kind: {const: potion}, action: {enum: [witch_save, witch_poison]}, target: *seat}
    - title: protect
      description: For the guard.
      properties: {<<: *event, kind: {const: protect}, target: *target}
    - title: candidates, withdrawn
      properties: {<<: *event, kind: {enum: [candidates, withdrawn]}, seats: *seats}
    - title: sheriff
      required: [n, day, kind, seat]
      properties:
        <<: *event
        kind: {const: sheriff}
        seat: &seat_or_null {<<: *seat, type: [integer, "null"]}
        previous: {<<: *seat, description: The dead sheriff who passed or tore the badge.}
    - title: dawn
      properties: {<<: *event, kind: {const: dawn}, dead: *seats}
    - title: direction
      properties: {<<: *event, kind: {const: direction}, seat: *seat_or_null, direction: {enum: [left, right]}}
    - title: order
      description: Who will speak.
      properties: {<<: *event, kind: {const: order}, seats: *seats, occasion: *text}
    - title: speech
      required: [n, day, kind, seat, text, occasion]
      properties:
        <<: *event
        kind: {const: speech}
        seat: *seat
        text: *text
        claims: *claims
        questions: *questions
        answers: {<<: *answers, description: The questions that it replies to.}
        occasion: *text
        hidden: *hidden
        substitute: *substitute
    - title: ballots
      properties:
        <<: *event
        kind: {const: ballots}
        poll: &poll {enum: [sheriff, exile]}
        round: *number
        votes: {type: object, additionalProperties: *target, description: By voter's seat.}
    - title: tie
      properties: {<<: *event, kind: {const: tie}, poll: *poll, seats: *seats}
    - title: exile
      properties: {<<: *event, kind: {const: exile}, seat: *seat_or_null}
    - title: shot
      properties: {<<: *event, kind: {const: shot}, seat: *seat, target: *seat}
    - title: idiot_revealed
      description: The seat survives its exile, so the `exile` that follows names nobody.
      properties: {<<: *event, kind: {const: idiot_revealed}, seat: *seat}
    - title: duel
      description: If `wolf`, the `target` dies. Otherwise the knight in `seat` does.
      properties: {<<: *event, kind: {const: duel}, seat: *seat, target: *seat, wolf: {type: boolean}}
    - title: self_destruct
      description: The white wolf king's `target` dies too.
      required: [n, day, kind, seat]
      properties: {<<: *event, kind: {const: self_destruct}, seat: *seat, target: *seat}
    - title: game_over
      properties:
        <<: *event
        kind: {const: game_over}
        winner: &winner {type: [string, "null"], enum: [village, wolves, null]}
        roles: {type: object, additionalProperties: *role, description: By seat.}

WerewolfView:
  allOf: [{$ref: "#/components/schemas/View"}]
  required: [role, phase, day, alive, sheriff, order, winner, board, names, out_of_turn, windowed, rules, pace,
             spoken, deal_hash, deal_salt, events]
  properties:
    role: *role_or_null
    phase:
      description: All night it is `night`, except during your own turn.
      type: string
      enum: [setup, night, night-wolves, night-seer, night-witch, night-guard, night-hunter, day-sheriff-run,
             day-sheriff-speech, day-sheriff-quit, day-sheriff-vote, day-direct, day-speech, day-vote, day-hunter,
             last-words, sheriff-pass, gameover, review]
    day: *number
    alive: *seats
    sheriff: *seat_or_null
    order: {<<: *seats, description: The order of speaking.}
    winner: *winner
    board: *board
    names: {type: object, additionalProperties: *text, description: "Display names by seat. An open seat has none."}
    out_of_turn:
      description: The actions that you may send now with no `turn`.
      type: object
      additionalProperties: {required: [], properties: {targets: {type: array, items: *target}}}
    sequence: {type: integer, description: Only inside a window. Send it with a `kill` that has no `turn`.}
    room_code: {type: [string, "null"], description: "While the table waits: the code for `/r/CODE`."}
    paused_until:
      {type: string, format: date-time, description: Only while the host has paused. Moves then get 409 `paused`.}
    windowed: {type: boolean, description: Whether nights and the pause after a death run in windows of fixed length.}
    rules: {$ref: "#/components/schemas/WerewolfRules"}
    pace: {type: string, enum: [normal, instant]}
    spoken: {type: boolean, description: "Whether people speak aloud, so that a speech may have claims but no text."}
    deal_hash: {type: [string, "null"], description: "SHA-256 of `SALT:role,role,…`, in seat order."}
    deal_salt: {type: [string, "null"], description: Published when the game has finished.}
    events: {type: array, items: {$ref: "#/components/schemas/WerewolfEvent"}}

WerewolfSeats:
  properties:
    seats:
      type: array
      items:
        properties:
          number: *seat
          name: {type: [string, "null"], description: Null while the seat is open.}
          nickname: {type: [string, "null"], description: What the table calls an AI seat.}
          kind: {type: [string, "null"], enum: [person, agent, model, ai, null]}
          personality: &text_or_null {type: [string, "null"]}
          picture: *text_or_null

WerewolfDecision:
  properties:
    at: &at {type: integer, description: A position in the game's whole list of events.}
    seat: *seat
    when: *text
    did: *text
    target: {type: [object, "null"], properties: {seat: *seat, role: *role}}
    secrets: {type: array, items: *text, description: What the seat alone knew.}
    heard: {type: array, items: *text, description: The claims that had been made in public.}
    deaths: {type: array, items: *text, description: Who had died and who had voted for each exile.}
    sought: {enum: [wolf, seer], description: The role that `suspects` are suspected of.}
    suspects: {type: array, items: {properties: {seat: *seat, percent: {type: number}}}}
    agreed: {type: boolean, description: Whether the league's AI would have done the same.}
    advice: *text
    reasons: {type: array, items: *text}
    lessons: {type: array, items: {properties: {key: *text, title: *text, text: *text}}}
    verdict: *text_or_null
    verdict_text: *text_or_null
    chance_change:
      type: [number, "null"]
      description: The side's chance to win against that after `advice`, in percentage points. Null if not judged.
    chance_text: *text_or_null
    finding: {<<: *text_or_null, description: "The kind of mistake, such as `false_check`."}
    notes: {type: array, items: *text}
    substitute: {type: boolean, description: Whether the AI made the move for an absent player.}
    reasoning: {<<: *text_or_null, description: A model's private reasoning.}

WerewolfReview:
  properties:
    winner: *winner
    played_by_generation: {type: [integer, "null"]}
    taught_generation: {type: [integer, 'null'], description: Null if the league did not learn from the game.}
    turning_point:
      type: [object, "null"]
      properties: {at: *at, before: {type: number}, after: {type: number}, text: *text}
    best_player: {properties: {seat: *seat, role: *role, text: *text}}
    biggest_mistake: {oneOf: [{$ref: "#/components/schemas/WerewolfDecision"}, {type: "null"}]}
    your_costliest_habits:
      description: The mistakes that the caller has repeated in their latest games.
      type: array
      items:
        properties:
          finding: *text
          title: *text
          advice: *text
          games: {type: integer}
          reviewed_games: {type: integer}
          points: {type: number, description: The mean cost in those games.}
          game: {type: string, format: uuid, description: The game in which it cost most.}
          seat: *seat
    learned:
      type: array
      items:
        properties: {key: *text, title: *text, text: *text, kind: *text, before: {type: number}, after: {type: number}}
    suspicion:
      description: At each position, how likely an onlooker would think each seat a wolf, in percent.
      type: array
      items: {type: array, prefixItems: [*at, {type: array, items: {type: number}}]}
    seats:
      type: array
      items:
        properties:
          seat: *seat
          role: *role
          decisions: {type: array, items: {$ref: "#/components/schemas/WerewolfDecision"}}
          mattered_most: {type: array, items: *number, description: "Positions in `decisions`, the costliest mistake first."}
          own_review: *text_or_null
