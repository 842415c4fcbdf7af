"""The words of the twin problems: common English ones, or made-up ones that no model has seen."""

from deduction.dice import Dice


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


PEOPLE = _words("Alan Anne Bob Carol Charlie Dave Emma Erin Fiona Gary Harry Helen Ivan Julia Kate Leo Nina Oscar")
ANIMALS = tuple(
    f"the {animal}"
    for animal in _words("bear cat cow deer dog duck fox goat horse lion monkey mouse rabbit snake squirrel tiger wolf")
)
VERBS = _words(
    "attacks avoids blames calls chases eats fears feeds finds follows guards hears helps hugs knows likes meets "
    "needs praises sees teaches thanks trusts visits warns watches"
)
# A chain of depth 100 and its mirror can take 202 of these.
ATTRIBUTES = _words(
    "able active agile alert ambitious amused ancient angry anxious ardent artistic awake awful awkward bad beautiful "
    "big bitter black bland blind blond blue blunt bold bored boring brave brief bright brilliant brisk broad brown "
    "busy calm candid capable careful careless casual cautious charming cheap cheerful chilly civil clean clear "
    "clever clumsy coarse cold colorful comic compact competent confident cool cozy crisp crude cruel curious cute "
    "damp daring dark dear decent deep delicate dense devoted dirty discreet distant dizzy dry dull dusty eager early "
    "earnest easy elegant eloquent empty energetic exact exotic faint fair faithful famous fancy fast fat fearful "
    "fearless fierce fine firm fit flat flexible fluent foolish formal fortunate fragile frail frank free fresh "
    "friendly frozen full funny furry generous gentle gifted glad gloomy golden good graceful grand grateful gray "
    "great greedy green grim guilty handsome handy happy hard harsh healthy heavy helpful heroic high hollow honest "
    "hopeful hot huge humble hungry icy idle innocent jealous jolly keen kind large late lazy lean little lively "
    "lonely long loose loud lovely low loyal lucky mad mature merry messy mighty mild modern modest moody muddy "
    "narrow nasty neat nervous new nice noble noisy normal odd old orange pale patient peaceful pink plain playful "
    "pleasant polite poor popular powerful precise pretty proud prudent pure purple quick quiet rare ready reckless "
    "red relaxed reliable restless rich rigid ripe robust rough round royal rude rural sad safe secure selfish "
    "serious shallow sharp shiny short shrewd shy sick silent silly simple sincere sleek sleepy slender slim slow "
    "small smart smooth sober soft solemn solid sour stable steady stern sticky stiff strange strict strong stubborn "
    "sturdy subtle sunny sweet swift tall tender tense thick thin thirsty tidy tight timid tiny tired tough ugly "
    "upset vague vast vivid warm wary weak wealthy weary wet white wide wild wise witty worried yellow young"
)

_SYLLABLES = tuple(consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou")


def made_up_word(dice: Dice) -> str:
    """Such as "zumotav": one of 1.6 million, with an ending that long English words almost never have."""
    return dice.pick(_SYLLABLES) + dice.pick(_SYLLABLES) + dice.pick(_SYLLABLES) + dice.pick("bfgkpv")
