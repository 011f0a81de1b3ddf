"""The announcer's lines for each kind of fact. No line may claim more than its kind does.

`who` and `other` are names, `number` is a margin or a count, and `place` is that number as an ordinal.
`other` may be one runner or several, so no verb agrees with it.
"""

LINES: dict[str, tuple[str, ...]] = {
    "break": (
        "They're off, and {who} is first away!",
        "And away they go! {who} breaks on top.",
        "The gates open and {who} goes straight to the front.",
        "Off and running, with {who} showing the way.",
    ),
    "level break": (
        "They're off, and {who} break together!",
        "Away they go, with nothing between {who} in front.",
        "The gates open and {who} come out stride for stride.",
    ),
    "level": (
        "{who} are neck and neck for the lead!",
        "Nothing between {who} at the front.",
        "{who} dispute it, stride for stride.",
        "You could throw a blanket over {who} in front.",
        "It's {who} together at the head of affairs.",
        "{who} are locked in a duel for the lead.",
    ),
    "takes the lead": (
        "{who} comes wide and takes it from {other}!",
        "Here comes {who}, sweeping past {other} into the lead!",
        "A new leader! {who} heads {other}.",
        "{who} finds another gear and goes by {other} to lead.",
        "{who} strikes the front, leaving {other} to chase.",
        "It's all change: {who} takes over from {other}.",
    ),
    "edges ahead": (
        "{who} shakes off {other} and leads alone.",
        "{who} breaks the deadlock with {other}.",
        "{who} gets the better of {other} and goes on.",
        "Now {who} has it outright from {other}.",
    ),
    "left in front": (
        "That leaves {who} in front.",
        "{who} is left with the lead.",
        "So it's {who} who leads them now.",
    ),
    "holds": (
        "{who} still leads, chased by {other}.",
        "It's still {who}, with {other} next.",
        "{who} bowls along in front of {other}.",
        "{who} keeps the lead from {other}.",
        "No change at the front: {who} from {other}.",
        "{who} continues to show the way to {other}.",
    ),
    "draws away": (
        "{who} stretches the lead to {number}.",
        "{who} is drawing away, {number} ahead of {other}.",
        "{who} kicks on and now leads by {number}.",
        "The gap grows: {who} by {number} from {other}.",
        "{who} turns the screw, and the lead is {number}.",
    ),
    "pressed": (
        "{who} still has it, but the lead is down to {number}.",
        "The gap is closing! {who} by {number} from {other}.",
        "{who} is being reeled in, {number} ahead of {other}.",
        "{who} clings on in front, by {number} now.",
        "{who} can hear hoofbeats: the lead shrinks to {number}.",
    ),
    "alone": (
        "{who} goes on alone.",
        "Only {who} is still running.",
        "{who} has the course to themself.",
        "It's a lonely road for {who}.",
    ),
    "to a run-off": (
        "{who} hit the line together, and we go to a run-off!",
        "The judge cannot split {who}. A run-off will settle it!",
    ),
    "still level": (
        "Still nothing between {who}. They go again!",
        "{who} remain inseparable. Once more!",
        "Level again! {who} must go round once more.",
    ),
    "wins the run-off": (
        "{who} takes the run-off, and the race!",
        "Settled at last: {who} wins the run-off!",
    ),
    "photo finish": (
        "A photo finish, and it's {who} by a nose from {other}!",
        "Desperately close! {who} just gets it from {other}.",
        "By the narrowest of margins, {who} denies {other}!",
    ),
    "wins late": (
        "{who} gets up in the last strides to beat {other}!",
        "{who} comes from behind to snatch it from {other}!",
        "Timed to perfection! {who} swoops late to win from {other}.",
    ),
    "wins clear": (
        "{who} romps home, {number} clear of {other}!",
        "It's all {who}, the winner by {number}!",
        "{who} wins with plenty in hand, by {number} from {other}.",
    ),
    "wins": (
        "{who} wins it from {other}!",
        "At the line it's {who}, with {other} second!",
        "{who} sees off {other} and takes the race!",
    ),
    "dead heat": ("A dead heat! {who} share the win.", "They cannot be split: {who} dead-heat for first!"),
    "sole finisher": ("{who} comes home alone, and wins!", "The last one standing, {who} takes the race!"),
    "no finisher": (
        "Nobody is left running, and the race has no winner.",
        "With the whole field out, there is no winner.",
    ),
    "pulled up": (
        "{who} is pulled up.",
        "{who} is eased, and takes no further part.",
        "That's all for {who}, pulled up.",
    ),
    "fell": ("{who} is down!", "A faller! {who} is out of the race.", "{who} meets it all wrong and falls!"),
    "thrown": ("{who} shies and throws the rider!", "{who} spooks, and the rider is on the turf!"),
    "injured": (
        "{who} is hurt once too often, and is pulled up.",
        "{who} has gone lame and can go no further.",
    ),
    "several out": ("{who} are out of the race!", "Trouble! We have lost {who}.", "It's over for {who}."),
    "slow away": ("{who} is slowest into stride.", "{who} misses the break.", "Last away is {who}."),
    "charge from last": (
        "{who} is flying, from last to {place}!",
        "What a run by {who}, last a moment ago and now {place}!",
        "From the very back, {who} storms into {place}!",
    ),
    "moves up": (
        "{who} moves up to {place}.",
        "{who} is making ground, and lies {place}.",
        "Watch {who}, picking them off into {place}.",
        "{who} threads through to {place}.",
    ),
    "neck and neck": (
        "{who} are neck and neck for {place}.",
        "{who} fight over {place}.",
        "For {place}, nothing between {who}.",
    ),
    "trails": (
        "{who} brings up the rear.",
        "{who} has it all to do from last.",
        "Last of all is {who}.",
        "{who} trails the field.",
    ),
    "favourite fades": (
        "The favourite, {who}, fades to {place}.",
        "Worry for those who fancied {who}: the favourite drops to {place}.",
    ),
    "favourite wins": ("The favourite obliges.", "Just as the figures said."),
    "upset": (
        "An upset, with the favourite, {other}, beaten!",
        "Few saw that coming: {other} was the favourite.",
    ),
    "streak": ("That's {number} wins in a row for {who}!", "{who} makes it {number} on the trot!"),
}
