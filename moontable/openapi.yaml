# Shapes that every game shares. An object with no `required` list has all of its properties.

Error:
  properties:
    code: {type: string, description: "For programs, such as `stale_turn`, `bad_target` or `no_seat`."}
    detail: {type: string, description: For people and models.}

Turn:
  description: Null unless you must act.
  type: [object, "null"]
  properties:
    id: {type: integer, description: The `turn` of the move that answers it.}
    deadline: {type: [string, "null"], format: date-time, description: Null at a table with one person.}
    nudge: {type: [string, "null"], format: date-time, description: When a page would remind you.}
    actions:
      description: The moves that would complete the turn, each with its limits.
      type: object
      additionalProperties:
        required: []
        properties:
          targets: {type: array, items: {type: integer}, description: Werewolf. 0 is nobody.}
          round: {type: integer, description: Weak Wins All.}
          min_bid: {type: integer}
          max_bid: {type: integer}

View:
  description: What the views of all games have in common.
  properties:
    id: {type: string, format: uuid}
    status: {type: string, enum: [waiting, running, finished, aborted]}
    seat: {type: [integer, "null"], description: Yours. Null for a spectator.}
    turn: {$ref: "#/components/schemas/Turn"}
    n: {type: integer, description: The number of your latest event. Send it as `after` next time.}
    language: {type: string, enum: [en, zh]}
    rated: {type: boolean}
    roster: {type: integer, description: Rises when who sits where may have changed.}
    abort_reason: {type: [string, "null"]}
    waiting_for: {type: array, items: {type: integer}, description: The seats that are publicly due to act.}
    deadline: {type: [string, "null"], format: date-time, description: For those seats.}
    away: {type: boolean, description: The AI holds your seat until you send a move or `alive`.}
    window_ends_at: {type: [string, "null"], format: date-time, description: The end of the open fixed window. Nothing extends it.}
