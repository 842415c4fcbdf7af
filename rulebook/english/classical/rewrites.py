"""One wording for each logical word: "should it be that" is "if", and "though never both" is one mark."""

import re
from typing import Any

# No token of a user's is one of these, and none is a word to the grammar that this one extends.
NOT_BOTH, OR_BOTH, DENIED, IMPLIES = _MARKS = "^", "~", "¬", "→"

_OPENER = r"(?:if|when|whenever|unless|once|for|all|either|neither|both|only|is|are|does|in|on|at|among|then)\b"
_NAME = rf"(?!{_OPENER})(?-i:[A-Z]\w*(?: [A-Z]\w*)?)"
_WHO = rf"(?:{_NAME}|he|she|it|they|one|you|(?:some|any)(?:one|body|thing)|(?:an?|any|that|the) \w+)"
_NOT = r"(?:not|never|cannot|\w+n't|no one|nobody|none)"
_BE = r"(?:is|are)"
_AUXILIARY = r"(?:is|are|has|have|can|will|does|do)"
_SURELY = r"(?:(?:also|always|indeed|still|then|therefore|thus|well|in fact|\w+ly) )*"
_TRUE = (
    r"(?:true|the case|so|a (?:fact|given|certainty|rule)|accurate|undeniable|beyond (?:doubt|question)|correct|known"
    r"|given|clear|certain|evident|obvious|established|guaranteed|assured)"
)
_FALSE = (
    r"(?:false|untrue|incorrect|inaccurate|an? (?:mistake|error|lie|myth|falsehood)|wrong|impossible|ruled out|excluded"
    r"|not possible)"
)
_BESIDES = r"(?:in addition|moreover|furthermore|additionally|besides|what is more|on top of that|also|as a result)"
_KNOW = r"(?:know|conclude|infer|deduce|say|see|have|find|be sure|be certain|observe|note|are told|are given)"
_BUT = r"(?:(?:but|and|though|although|yet|however),? )?"
_FEW = r"(?:(?!or |and |but )[\w']+ ){0,8}?"
_ASIDE = rf"(?:, ?|\( ?|; ?| ?[—–] ?| - | (?=but |though |although )){_BUT}{_FEW}"
_AFTERTHOUGHT = r"(?:,? | ?\(|; )(?:but|and|though|although|however),? "
_THESE = r"(?:the two|these two|them|these|those|the following|the other)"
_TOGETHER = r"(?:at the same time|at once|simultaneously|together|at a time)"
_OPTIONS = r"(?:things|traits|qualities|characteristics|attributes|activities|roles|options|ways|abilities|outcomes)"
_HOLDS = r"(?:true|holds?|appl(?:y|ies)|the case|possible|allowed)"
_TAIL = rf"(?: (?:of {_THESE}(?: \w+)?|{_OPTIONS}))?(?: (?:[\w']+ )?{_HOLDS})?"
_PROPER = r"(?-i:[A-Z]\w*(?: [A-Z\d]\w*){0,3})"
_NO_LOGIC = r"(?!.*\b(?:if|when|unless|or|not?|never|every|all|any\w*|some\w*|who|\w+n't)\b)"
_EXCLUSIVE = rf"{_BE} (?:mutually exclusive|incompatible)(?: {_OPTIONS})?"
_ONE_HOLDS = (
    rf",? (?:but|and|though|yet) (?:\w+ ){{0,4}}?one(?: or the other| of {_THESE})?(?: (?:\w+ ){{0,2}}{_HOLDS})?$"
)
_OF_NECESSITY = (
    r"(?:necessarily|always|usually|often|(?:have|need|required|obliged) to|impossible|rule out|exclude|preclude)"
)
_END = rf"{_TAIL}(?: {_TOGETHER})?(?: ?\)|,| ?[—–]|(?=;)|$)"
_OF_THESE = rf"(?:of {_THESE}(?: \w+){{0,2}}? |thing )?(?:is true|holds|is the case|applies|is so) ?[:,—–]"
_BEFORE_A_JOINT = r"(?= (?:and|or|but|is|are|can|will)\b|[,)]|$| \()"


def _with_the_name_first(found: re.Match[str]) -> str:
    """ "The owner of the mill is Ann", and not "the owner of the mill is Danish"."""
    is_a_name = " " in found[2] or not re.search("(?:ish|ese|[ie]an|can|man|ch|ic|ek)$", found[2])
    return f"{found[2]} is {found[1]}" if is_a_name and " of " in found[1] else found[0]


_FRAMES = (
    (r"\b(?:he/she|s/he|she or he)\b", "he"),
    (r"\bit's\b", "it is"),
    (rf"^({_NAME})'s (?=not\b|either\b|neither\b|an?\b)", r"\1 is "),
    (r"^whether (?!.*\bor not\b)(?=[^,]* or [^,]*,)", "if "),
    (r"^(if [^,]*),? (or|and) if\b(?=[^,]*, then\b)", r"\1 \2"),
    (r", meaning(?= he | she | it | they )", ", and"),
    (r"\bor,? in some cases,? both\b", "or both"),
    (r"\bwhosoever\b", "whoever"),
    (r"\bwhen, and only when,?", "iff"),
    (r"\b(is|are|the) \1\b", r"\1"),
    (r"^(if\b.*), than\b", r"\1, then"),
    (r"^((?:an?|the) \w+), (?=is |are )", r"\1 "),
    (rf"^(?:being|as(?= an? )) ([^,]*), ({_NAME}) (?=\w)", r"\2 is \1, and \2 "),
    (rf"^({_NAME}) the (?-i:([a-z]+)) (?={_AUXILIARY} |either |\w+s )", r"\1, a \2, "),
    (rf"^({_NAME})'s (?!\w+ing\b)([^,]*?) (?:implies|means|ensures|guarantees) that\b", r"if \1 has \2, then"),
    (
        rf"^((?:every\w*|any\w*|each|all|an?)\b[^,]*), (if [^,]*), (?={_AUXILIARY} |\w+s\b)(.*)",
        r"\1 \3 \2",
    ),
    (r"(,|\bthen) (?:it|this|that) (?:implies|means|is because|must be because|shows)(?: that)?\b", r"\1"),
    (rf"\bit is either {_TRUE} that\b", "either"),
    (r"^(?:\w+ly|of course|in (?:truth|fact|every case|all cases)|(?:without|with no|beyond) (?:\w+ )?\w+), ", ""),
    (r"^as (?:it (?:happens|turns out|stands)|we know|a (?:rule|matter of fact)),? |,? without exception\b,?", ""),
    (r"^(?:no matter|regardless of|irrespective of)\b[^,]*, (?=if|every|all|any)", ""),
    (r"^(?:and|but|so(?! long))\b,?", ""),
    (r"^even if [^,]*, (?:then )?(?!he\b|she\b|it\b|they\b)", ""),
    (rf"^even if ({_NAME}) [^,]*, (?:then )?(?:he|she)\b", r"\1"),
    (rf"^(?:although|even though|though|since|because) (?={_NAME} )([^,]*), ", r"\1, and "),
    (r"^should it (?:be|happen|turn out)(?: true| the case| so)? that\b", "if"),
    (rf"^only (?:if|when) (.*?),? (?:is it|can it be) {_TRUE} that (.*)", r"if \2, then \1"),
    (rf"^it (?:is {_TRUE}|holds) (?:for|of) ([^,]*?) that\b", r"for \1,"),
    (rf"\bit (?:is|must be) {_SURELY}(?:(?:not|never) {_SURELY}{_TRUE}|{_FALSE})(?: to \w+)? that\b", DENIED),
    (rf"\bit (?:isn't|cannot be|can't be|can never be|must not be)(?: {_TRUE})? that\b", DENIED),
    (
        r"\bit (?:does not|doesn't|never) (?:holds?|happens?) that\b|\bby no means is it (?:true|the case) that\b",
        DENIED,
    ),
    (rf"\bit is (?:impossible|not possible) for ({_WHO}) to\b", rf"{DENIED} \1 can"),
    (r"^from (?:the fact that )?(.*?),? it follows that\b", r"if \1, then"),
    (rf"^(?:in order )?for ({_WHO}) to (.*?),? it (?:is (?:sufficient|enough)|suffices) that\b", r"\1 can \2 if"),
    (rf"^(?:in order )?for ({_WHO}) to (.*?),? it is (?:necessary|required) that\b", r"if \1 can \2, then"),
    (rf"^(?:in order )?for ({_WHO}) to (.*?),? it is necessary and sufficient that\b", r"\1 can \2 iff"),
    (rf"^(?:in order )?for ({_WHO}) to (.*?), (?={_WHO} (?:must|needs? to|ha(?:s|ve) to))", r"if \1 can \2, then "),
    (rf"^(?:in order )?to ([^,]*), ({_WHO}) (?:must|needs? to|ha(?:s|ve) to)\b", r"if \2 can \1, then they can"),
    (r"^to be (.*?) is to\b", r"whoever is \1 can"),
    (rf"\bit {_SURELY}(?:is|must {_SURELY}be|will be|can be) {_SURELY}(?:{_TRUE}|concluded|inferred) that\b", ""),
    (rf"\bit {_SURELY}(?:follows|holds|(?:so )?happens|turns out|must (?:be|follow|hold)) that\b", ""),
    (rf"\b(?:we|(?:one|you)(?= can| may)) (?:can |may |must )?{_SURELY}{_KNOW}(?: for (?:a )?\w+)? that\b", ""),
    (r"^(?:the (?:fact|truth) is|there is no doubt|remember|recall|observe|note|notice|bear in mind) that\b", ""),
    (rf"^(?:the fact )?that\b(?= {_NAME}| some| every| no| an? )|\bthe (?:fact|claim|statement) that\b", ""),
    (rf"\b(or|and|nor) that(?= {_NAME}| he\b| she\b| they\b)", r"\1"),
)
_CONDITIONS = (
    (r"^(?:suppose|assume|say)(?: that)? (.*?)[;:,] (?:then|in that case),?", r"if \1, then"),
    (r"^(?:given|take|pick|choose|consider|whichever)(?= any| every| an? \w+[,;:])([^,;:]*)[,;:]", r"for\1,"),
    (r"^for an? (\w+),", r"for any \1,"),
    (r"^(?:in the case of|among|when it comes to|as for|of)(?= all| every| any| each)", "for"),
    (r"^(?:suppose|assuming|supposing|provided|providing|given|granted|whenever|wherever|once)(?: that)?\b", "if"),
    (r"^where\b(?=.*,)", "if"),
    (r"\b(?:on the (?:assumption|supposition|proviso|premise)|under the (?:condition|assumption)) that\b", "if"),
    (r"\bin (?:any|every|each|all|the|those|a) (?:case|situation|event)s? (?:where|when|in which)\b", "if"),
    (rf"^should ({_WHO})\b", r"if \1 can"),
    (rf"^were ({_WHO}) (not )?to\b", r"if \1 can \2"),
    (rf"^only (?:if|when) (.*?),? ({_AUXILIARY}) ({_WHO}) (?!.*\bthen\b)(.*)", r"if \3 \2 \4, then \1"),
    (r"^(?!if\b)(.*?),? (?:if|when|whenever) (.*?),? (?:and|but) (?:only then|(?:not|never) otherwise)$", r"\1 iff \2"),
    (r"^(?:if|when) (.*?), and only then,? (.*)", r"\1 iff \2"),
    (
        r"\b(?:if,? but only if,?|(?:exactly|precisely|just) (?:if|when|where|in case)|whenever,? and only when,?) ",
        "iff ",
    ),
    (r"\b(?:exactly|precisely|just) in (?:the|those) cases? (?:that|when|where)\b", "iff"),
    (r"\band (?:conversely|the other way a?round|the (?:reverse|converse)(?: \w+){1,3})$", "and vice versa"),
    (r" \((?:and )?vice versa\)", ", and vice versa"),
    (r"^all and only (.*)", r"all \1, and vice versa"),
    (r"^(?:none|nobody|no one) but\b", "only"),
    (
        rf"^((?:no ?one|nobody|nothing|no \w+|{_WHO} (?:cannot|can't))\b.*) without (?:also )?being\b",
        r"\1 unless they are",
    ),
    (r"\b(?:(?:implies|means|entails|guarantees|ensures|shows) that|implies|entails)\b", IMPLIES),
)
_CHOICES = (
    (rf"^({_NAME} and {_NAME}) (?:(are|do|can) ?not|(are|do|can)n?'t) both\b", rf"{DENIED} \1 \2\3"),
    (rf"\b({_BE}) only (?!if\b|when\b)([^,]*?) (if|when)\b", r"\1 \2 only \3"),
    (r"\band/or\b|\bor else\b|\bor,? (?:alternatively|otherwise|failing that),?(?= )", "or"),
    (r"\bor,? if (?:not|(?:he|she|it|they) (?:does|do|is|are)(?: not|n't)?),(?: then)?", "or"),
    (
        r"^(if\b.*)[,;] (?:but |and )?if (?:not|(?:he|she|it|they) (?:does|do|is|are)(?: not|n't)),(?: then)?",
        r"\1, otherwise",
    ),
    (r"^(?!.*\b(?:either|or)\b.*\bor\b)(.*), (?!then\b|he\b|she\b|it\b|they\b)([^,]*, or (?:\w+ )?both)$", r"\1 or \2"),
    (
        rf"^(?:for )?(?!\w+ing\b)({_NAME}),? (\w+ing\b.*?) and (?:\1 )?(\w+ing\b.*?) {_EXCLUSIVE}",
        r"\1 \2 rules out \3",
    ),
    (rf"^((?:for [^,]*, )?\w+ing\b.*?) and (\w+ing\b.*?) {_EXCLUSIVE}", r"\1 rules out \2"),
    (rf"(.* rules out .*?){_ONE_HOLDS}", r"\1, and one holds"),
    (rf"^({_WHO}) (?:cannot be|can't be|is not) both (.*) and (.*?){_ONE_HOLDS}", rf"\1 is either \2 or \3 {NOT_BOTH}"),
    (rf"^no (\w+) ({_BE}) both (.*) and (.*?){_ONE_HOLDS}", rf"every \1 \2 either \3 or \4 {NOT_BOTH}"),
    (r"(?:, | \()if not both[,)]?", f" {OR_BOTH} ,"),
    (r", with(?: no|out) overlap\b", ", but not both"),
    (r"(, but not both), (?:in|at|on|with|for|during|towards?) [^,]*$", r"\1"),
    (r"^(?!.*\b(?:if|when|who|that)\b)(.*)[;,] (?:otherwise|if not|failing that),?", r"\1, or"),
    (r"\bone,? and only one\b,?|\bprecisely one\b", "exactly one"),
    (r"\bone or the other\b(?:,(?= (?:but )?(?:not|never)))?", "one"),
    (rf"^(?:at least one|one or (?:more|both)|one) {_OF_THESE} ?(?:either )?(?!.*\bboth$)", ""),
    (rf"^(?:exactly|only|just) one {_OF_THESE} ?(?:either )?(.*)", rf"either \1 {NOT_BOTH}"),
    (rf"^(?:at most one|not both) {_OF_THESE} ?(.*?),? (?:or|and) (.*)", rf"{DENIED} \1 and \2"),
    (rf"\b(?:exactly|only|just) one of ({_NAME} (?:and|or) {_NAME})", r"exactly one of \1"),
    (rf"\bexactly one of ({_NAME}) (?:and|or) ({_NAME})", rf"either \1 or \2 {NOT_BOTH}"),
    (rf"\bat least one of ({_NAME}) (?:and|or) ({_NAME})", r"\1 or \2"),
    (rf"\bone of ({_NAME}) (?:and|or) ({_NAME})(?= is | has | \w+s\b)", r"either \1 or \2"),
    (rf"{_ASIDE}(?:{_NOT} {_OF_NECESSITY}|need not|needn't) {_FEW}(?:both|exclusive(?:ly)?){_END}", f" {OR_BOTH} ,"),
    (
        rf"{_ASIDE}(?:{_NOT} {_FEW}|non-)(?:exclusive(?:ly)?|exclude each other|ruled out|excluded){_END}",
        f" {OR_BOTH} ,",
    ),
    (rf"{_ASIDE}(?:inclusive(?:ly| or| sense)?|at least one|one or (?:more|both)){_END}", f" {OR_BOTH} ,"),
    (rf"{_ASIDE}(?:mutually exclusive|exclusive(?: or| sense)|exclusive(?:ly)?(?=\))){_END}", f" {NOT_BOTH} ,"),
    (
        rf", exclusively(?:,|$)|{_ASIDE}(?:excludes? (?:each other|one another|the other)|incompatible){_END}",
        f" {NOT_BOTH} ,",
    ),
    (rf"{_ASIDE}{_NOT} {_FEW}(?:both|the two){_END}", f" {NOT_BOTH} ,"),
    (rf"{_ASIDE}(?:the two|these two|they|these) {_NOT} both (?:\w+ )?{_HOLDS}{_END}", f" {NOT_BOTH} ,"),
    (rf"{_ASIDE}(?:both|the two|these two) {_FEW}(?:{_NOT}|impossible)(?: \w+){{0,3}}?{_END}", f" {NOT_BOTH} ,"),
    (rf",? \b(?:but|though|yet|and) (?:not|never) both(?: {_TOGETHER})?(?! (?:[\w']+ ){{1,2}}and\b)", f" {NOT_BOTH}"),
    (
        rf"{_ASIDE}(?:only|just|exactly|no more than|at most) one(?: of {_THESE}(?: \w+){{0,3}})?{_END}",
        f" {NOT_BOTH} ,",
    ),
    (
        rf"(?:, ?|\( ?|; ?| )(?:(?:or|and|but|though|although) |(?=possibly|perhaps|maybe)){_FEW}both{_END}",
        f" {OR_BOTH} ,",
    ),
    (
        rf"(?:[,;] |\(|, (?:and|or|though) ){_FEW}both (?:\w+ ){{1,2}}(?:possible|allowed|true|hold){_END}",
        f" {OR_BOTH} ,",
    ),
    (r",? \bor (?:possibly |even |perhaps |maybe )?both\b(?! (?:[\w']+ ){1,6}and\b)", f" {OR_BOTH}"),
    (rf"([{NOT_BOTH}{OR_BOTH}] ,)(?: ?[{NOT_BOTH}{OR_BOTH}] ,)+", r"\1"),
    (r"\b(not (?:only|just|merely)\b.*?),? but(?: also)?\b", r"\1 and"),
    (r"\bnot (?:just|merely|simply)\b(?!\W*$)", "not only"),
    (rf"\b({_BE}|was|were) anything but\b", r"\1 not"),
    (rf"\band,? (?:{_BESIDES}|in turn),? ", "and "),
    (rf"\band,? {_TOGETHER},? |\b(?:while|whilst) also\b", "and "),
    (rf"\b{_TOGETHER}(?<!together)(?<!a time)(?=,|$)", ""),
    (r"\b(nor|or|and) even\b(?! if| when| though)", r"\1"),
    (r"(?<!not )(?<!and )(?<!has )(?<!have )(?<!n't )\byet (?!to )", "but "),
    (rf"^neither ({_AUXILIARY}) ({_NAME})\b", r"\2 neither \1"),
    (rf"\bnor ({_AUXILIARY}) (?:he|she|it|they)\b", r"nor \1"),
    (rf"^(?!.*\bneither\b)(.*(?:\bnot|n't)\b.*),? nor ({_AUXILIARY})\b", r"\1 and \2 not"),
)
# What is said not to follow adds nothing.
_DISCLAIMERS = (
    (rf"{_AFTERTHOUGHT}(?:this|that|it|which) (?:does not|doesn't) (?:necessarily |always )?(?:mean|imply)\b.*", ""),
    (rf"{_AFTERTHOUGHT}not (?:necessarily |always )?(?:the other way a?round|vice versa|conversely)\)?", ""),
    (rf"{_AFTERTHOUGHT}the (?:reverse|converse|opposite) (?:\w+ ?not|\w+n't)\b.*", ""),
    (rf"{_AFTERTHOUGHT}(?:\w+ ){{0,2}}(?:may|might) or (?:may|might) not\b.*", ""),
    (rf"{_AFTERTHOUGHT}(?:\w+ ){{0,2}}{_NOT} necessarily\b(?![^,]*\b(?:both|exclusive))[^,]*$", ""),
    (r",? (?:regardless|irrespective) of\b[^,]*|(?<=\w), depending on [^,]*$", ""),
)
_QUANTIFIERS = (
    (
        r"^the only (?:(?:type|kind)s of )?(.*) are (?-i:([a-z][\w ,]*?)),? (?:and|or) (\w[\w ]*)$",
        r"all \1 are \2 or \3",
    ),
    (rf"^{_NO_LOGIC}(\w[^,]*?) include ((?:{_PROPER},? )+and {_PROPER})$", r"\2 are \1"),
    (rf"^{_NO_LOGIC}(?:one of )?(the (?-i:[a-z])[^,]*?) (?:is|was) ({_PROPER})$", _with_the_name_first),
    (rf"\b(?:^an?|(?<=, )an?|the) ((?:\w+ ){{1,3}}?)(?:named|called) (?={_NAME}|[\"“])", r"the \1"),
    (rf"^{_NO_LOGIC}(.* (an? (?:\w+ ){{0,2}}\w+)) (?:named|called) ({_PROPER})$", r"\1, and \3 is \2"),
    (r"\b(are) those (?:who are |that are |(?=\w+ed\b))", r"\1 "),
    (r"\b(?:absolutely|literally) (?=every|all|no|any)|\bat least (?=some)", ""),
    (r"^not each\b", "not every"),
    (r"^((?:all )?\w+s), (?:which|who) (are [^,]*), (?!and\b|or\b)", r"\1 \2, and \1 "),
    (rf"\b({_BE}) nothing but\b", r"\1"),
    (r"(?<=\w )nothing but\b", "only"),
    (r"^((?:the )?\w+) (?:are not|aren't) all\b(?! that\b)", r"not all \1 are"),
    (r"^(?:a lot|lots|plenty|a number|the majority) of\b|^(?:numerous|various)\b", "many"),
    (r"^(?:almost|nearly) (?:all|every)\b(?: of the)?", "some"),
    (r"^only (?=some\b|a few\b)", ""),
    (r"^just (?=(?:\w+ )?\w+s (?!that\b))(?!as\b)", "only "),
    (r"^(every(?:one|body|thing)|all \w+|every \w+) but (?!not\b)", r"\1 except "),
    (r"\bnot (?:a single|even one|one single)\b|^not one\b", "no"),
    (r"^(?:most|many|several|a few|at least one|one or more|(?:a )?certain)\b(?: of the)?", "some"),
    (
        r"\b(if|as|when|that|there (?:is|are|exists?)) (?:even one|even a single|at least one|one or more|a single)\b",
        r"\1 some",
    ),
    (r"\ba few\b", "several"),
    (r"\b(every) (?:single|last)\b|\b(any) given\b", r"\1\2"),
    (r"\b(some(?:one|body|thing)) or other\b", r"\1"),
    (r"^(?:all|every one|each one|each|any) (?:of the|(?:of )?those)\b(?= (?:\w+ )?(?:who|that)\b)", "all"),
    (r"\bthere (?:is not|isn't|are not|aren't) any(one|body|thing| )", r"there is no\1"),
    (r"\bthere will be\b", "there is"),
    (r"^if one (?=is|has|can|does|\w+s\b)(.*?\bthen |.*?, )one\b", r"if a person \1that person"),
    (r"\b(?:the|that) (?:same|very) (person|individual)\b(?= \w+s\b| can| will)", r"that \1"),
    (r"\b(living|sentient|human) being(s?)\b", r"\1 thing\2"),
    (r"\b(?:(a) being(?= of| who| that| with| can| \w+s\b)|(every|any|each) being)\b", r"\1\2 entity"),
    (r"\ball beings\b", "all entities"),
)
_PHRASES = (
    (r",? (?:which makes|making) him\b", " and he is"),
    (r",? (?:which makes|making) her\b(?= an? | \w+$)", " and she is"),
    *(
        (rf", (?:which (?:allow|enable|help)s|allowing|enabling|helping) {him} to\b", f" and {he} can")
        for he, him in (("he", "him"), ("she", "her"), ("it", "it"), ("they", "them"))
    ),
    (r"\b(?:those|people|others|everyone) around (?:him|her|them|it)\b", "others"),
    (r"\b(?:more|most|very|highly) likely to\b", "likely to"),
    (rf"\bof (his|her|its|their) own\b{_BEFORE_A_JOINT}", r"of \1-own"),
    (rf"\bon (?:his|her|its|their) own\b{_BEFORE_A_JOINT}", "alone"),
    (r"\b(gets?|got|getting|go(?:es)?|sings?|plays?) along with\b", r"\1 along alongside"),
    (r"\b(who|that|was|were|he|she|they|has|have|either) once\b(?! a\b)", r"\1"),
    (rf"\b{_BE} (?:bound|sure|certain|guaranteed) to\b|\bhappens? to\b(?= be| have)|\bmight\b", "can"),
    (r"\b(?:located|situated) (?=in\b|at\b|on\b|near\b|within\b)", ""),
    (rf"^((?:{_NAME}, ){{2,}})(?=\w+ are\b)", r"\1and "),
    (rf"\b((?:in|at|from|of) {_NAME}), (?={_NAME}(?:$| (?:are|in|on)\b))", r"\1 in "),
    (r" ?\((?!not\))[\w.-]+\)", ""),
    (r";(?= (?:and|or|but|then)\b)", ","),
    (r";", ", and"),
)
_REWRITES: list[tuple[re.Pattern[str], Any]] = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (*_DISCLAIMERS, *_FRAMES, *_CONDITIONS, *_CHOICES, *_QUANTIFIERS, *_PHRASES)
]


def rewritten(sentence: str) -> str:
    text = " ".join(re.sub(f"[{re.escape(''.join(_MARKS))}]", " _ ", sentence).replace("’", "'").split()).rstrip(".!? ")
    if re.match(r"(?i)for (?:all|every|any|each) x\b", text):
        text = re.sub(r"\b[xX]\b", "it", re.sub(r"(?i)^for \w+ x\b", "for everything", text))
    text = re.sub(r'["“]([A-Z]\w*(?: \w+){1,6})["”]', lambda title: title[1].title().replace(" ", "-"), text)
    for pattern, replacement in _REWRITES:
        text, count = pattern.subn(replacement, text)
        text = " ".join(text.split()) if count else text
    return text
