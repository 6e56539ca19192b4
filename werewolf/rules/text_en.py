"""The English strings of the rules. `text_zh` has the same names and keys; roles and boards have their own."""

SPACE = " "
LIST_SEPARATOR = ", "
FULL_STOP = "."
CUSTOM_BOARD = "Custom {seat_count}"
LABELLED = "{}: {}"
SIDES = {"village": "The village", "wolves": "The wolves"}
PRESETS = {"classic": "Classic", "club": "Club"}
HEADINGS = {
    "table": "The table",
    "winning": "Winning",
    "roles": "The roles",
    "night": "The night",
    "sheriff": "The sheriff",
    "day": "The day",
    "secrets": "What stays secret",
}

TABLE = (
    "{seat_count} seats are dealt secret roles: {roles}. The gods are: {gods}. Gods and villagers together are the "
    "village. Night and day alternate, starting with night."
)
WINNING = (
    "The village wins once every wolf is dead. If both sides meet their condition at once, the wolves win. The dead "
    "win or lose with their side."
)
STALEMATE = "If nobody dies for three days and three nights, the game is called off and is not rated."
NIGHT = (
    "The wolves choose a victim, and each role with a night power uses it. Dawn names the dead in seat order, without "
    "saying how they died. A night with no death means that the victim was rescued, or that the wolves chose nobody.",
    "The wolves pick in turn, for two rounds; after the first night, or for a lone wolf, one round is enough if all "
    "agree. With two or more people at the table, each part of the night lasts a fixed time instead, in which the "
    "wolves talk and change their picks freely.",
)
SHERIFF = (
    "The election comes before the first night's deaths are announced, so its victims take part. All decide at "
    "once whether to stand. The candidates speak, then may withdraw. Only seats that never stood may vote. A lone "
    "candidate is elected. A tie gets one more ballot; a second tie, no candidate or no vote means no sheriff.",
    "The sheriff's vote counts one and a half. Each day the sheriff starts the speeches to the left (down the seat "
    "numbers) or to the right, and speaks last. A sheriff who dies hands the badge to a living seat or tears it up.",
)
DAY = (
    "The living speak in turn; without a sheriff, the first speaker and the direction are drawn at random. Then all "
    "vote at once, for any living seat or for nobody, and the ballots are shown with their names. The seat with the "
    "most votes is exiled. A tie gets a second ballot among the tied. A second tie, or no votes, exiles nobody."
)
SECRETS = (
    "Death does not show a role. Until the game ends, only a power that is used in public does. Anyone may claim any "
    "role, truthfully or not."
)
DEATH_TURN = {  # By `Board.death_turn_after_every_death`.
    True: "Everyone who dies gets a last turn to leave the table, so that turn does not show who can shoot.",
    False: (
        "Everyone who dies at night or is exiled gets a last turn to leave the table, so that turn does not show who "
        "can shoot."
    ),
}

VILLAGE_GOAL = "You win with the village, once every wolf is dead."
WOLVES_GOALS = {  # By `win_condition`.
    "side": "You win once all the gods, or all the villagers, are dead.",
    "all": "You win once everyone who is not a wolf is dead.",
}

# For each option: its name, and a sentence for each of its values.
OPTIONS = {
    "sheriff": (
        "Sheriff",
        {
            True: "A sheriff is elected on the first day.",
            False: "This table has no sheriff.",
        },
    ),
    "tied_players_vote": (
        "The tied may vote",
        {
            True: "The tied seats vote in the second ballot too.",
            False: "The tied seats sit out the second ballot; if that leaves no voter, nobody is exiled.",
        },
    ),
    "tie_speeches": (
        "Tie speeches",
        {
            True: "The tied seats speak again before the second ballot.",
            False: "The second ballot follows a tie without more speeches.",
        },
    ),
    "last_words": (
        "Last words",
        {
            True: "The first night's victims, and every exiled seat, speak once more.",
            False: "The dead have no last words.",
        },
    ),
    "self_destruct": (
        "Self-destruct",
        {
            True: (
                "During anyone's speech a wolf may reveal itself and die, which ends the day with no vote. "
                "If that happens during a sheriff's election, the badge is lost for good."
            ),
            False: "Ordinary wolves cannot self-destruct.",
        },
    ),
    "wolves_win_on_majority": (
        "Wolves win by majority",
        {
            True: "The wolves also win as soon as they outnumber all the other living seats.",
            False: "Outnumbering the village is not enough for the wolves to win.",
        },
    ),
    "witch_self_save": (
        "The witch saves herself",
        {
            "first_night": "The witch may save herself on the first night only.",
            "never": "The witch may never save herself.",
            "always": "The witch may save herself on any night.",
        },
    ),
    "protected_and_saved_dies": (
        "Protected and saved dies",
        {
            True: "A victim who is both protected by the guard and saved by the witch dies, as if knifed.",
            False: "A victim who is both protected by the guard and saved by the witch lives.",
        },
    ),
    "win_condition": (
        "How the wolves win",
        {
            "side": "The wolves win once all the gods, or all the villagers, are dead.",
            "all": "The wolves win once everyone who is not a wolf is dead.",
        },
    ),
}

PHASES = {
    "setup": "Dealing",
    "night": "Night",
    "night-wolves": "The wolves choose",
    "night-hunter": "The night's dead leave",
    "day-sheriff-run": "Standing for sheriff",
    "day-sheriff-speech": "Candidates speak",
    "day-sheriff-quit": "Candidates may withdraw",
    "day-sheriff-vote": "Vote for sheriff",
    "day-direct": "The sheriff sets the order",
    "day-speech": "Speeches",
    "day-vote": "Vote to exile",
    "day-hunter": "The day's dead leave",
    "last-words": "Last words",
    "sheriff-pass": "Passing the badge",
    "gameover": "Game over",
    "review": "Review",
}

PERSONALITIES = {
    "wary": ("Wary", "Slow to trust anyone, and hedges each read."),
    "pushy": ("Pushy", "Presses hard, and tells the table how to vote."),
    "terse": ("Terse", "Gives a verdict in a few words, and stops."),
    "joking": ("Joking", "Makes the point with a quip."),
    "analytical": ("Analytical", "Argues step by step from claims and ballots."),
    "emotional": ("Emotional", "Speaks from the gut, and takes accusations to heart."),
    "evasive": ("Evasive", "Keeps options open, and dislikes being pinned down."),
    "earnest": ("Earnest", "Explains plainly and sincerely, and asks to be believed."),
    "team-minded": ("Team-minded", "Looks for agreement, and wants the votes kept together."),
    "veteran": ("Veteran", "Talks in club jargon, and has seen it all before."),
    "novice": ("Novice", "New to the game, polite, and reads from notes."),
    "poetic": ("Poetic", "Speaks in images and proverbs."),
}
