# Weak Wins All's views, events and records. An object with no `required` list has all of its properties.

BiddingResult:
  properties: &result
    game_winner: &outcome {type: string, enum: [host, guest, draw]}
    host_score: &number {type: integer}
    guest_score: *number
    forfeit: &forfeit
      type: [object, "null"]
      properties: {side: &side {type: string, enum: [host, guest]}, reason: &text {type: string}}

BiddingRatedResult:
  properties:
    <<: *result
    ratings:
      description: Empty for an unrated match.
      required: []
      properties: {host: &rating {properties: {rating: *number, gain: *number}}, guest: *rating}

BiddingEvent:
  description: The wire's messages, one for one, and then the result. Seat 1 is the host.
  oneOf:
    - title: join, ready
      properties:
        <<: &event {n: *number, seat: *number}
        kind: {enum: [join, ready]}
        total_points: *number
        total_rounds: *number
    - title: commit
      properties: {<<: *event, kind: {const: commit}, round: *number, hash: *text}
    - title: reveal
      properties: {<<: *event, kind: {const: reveal}, round: *number, bid: *number, nonce: *text}
    - title: round_result
      properties:
        <<: *event
        kind: {const: round_result}
        round: *number
        host_bid: *number
        guest_bid: *number
        round_winner: *outcome
        host_score: *number
        guest_score: *number
        host_remaining: *number
        guest_remaining: *number
        game_over: {type: boolean}
        game_winner: {type: string, enum: [host, guest, draw, none]}
    - title: end
      properties: {<<: *event, kind: {const: end}}
    - title: game_over
      properties: {<<: *result, n: *number, kind: {const: game_over}}

BiddingView:
  allOf: [{$ref: "#/components/schemas/View"}]
  properties:
    phase: {type: string, enum: [offer, commit, reveal, over]}
    round: {type: integer, description: Counted from 0.}
    total_points: *number
    total_rounds: *number
    min_think_seconds: *number
    max_think_seconds: *number
    host_score: *number
    guest_score: *number
    host_remaining: *number
    guest_remaining: *number
    committed: {type: array, items: *number, description: The seats that have sealed this round's bid.}
    winner: {type: [string, "null"], enum: [host, guest, draw, null]}
    forfeit: *forfeit
    players:
      required: []
      properties: {host: &player {properties: {id: *number, name: *text, kind: *text}}, guest: *player}
    challenged: {type: [integer, "null"], description: The id of the only player who may accept.}
    rematch: {type: [string, "null"], format: uuid}
    events: {type: array, items: {$ref: "#/components/schemas/BiddingEvent"}}

BiddingTranscript:
  properties:
    id: {type: string, format: uuid}
    players: {properties: {host: *text, guest: *text}}
    messages:
      type: array
      items:
        properties:
          from: *side
          message: {properties: {action: *text}, additionalProperties: true, description: As sent on the wire.}
    result: {$ref: "#/components/schemas/BiddingResult"}

BiddingReview:
  properties:
    host: &rounds
      type: array
      items:
        required: [round, bid, their_bid, chance_before, chance_after, verdict]
        properties:
          round: *number
          bid: *number
          their_bid: *number
          chance_before: &chance {type: number, description: "To win with perfect play, a draw counting half."}
          chance_after: *chance
          verdict: {type: string, enum: [forced, decided, sound, close, risky, blunder]}
          worst_reply: *number
          worst_chance: *chance
          perfect: {type: array, items: {properties: {bid: *number, share: {type: number}}}}
          hindsight_bid: *number
          hindsight_chance: *chance
    guest: *rounds
