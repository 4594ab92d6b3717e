"""How the statements of a logical form are put in English, and the words of the held-out forms.

All of it is model-written. Nothing is trained on "dev" or "test", and nothing is tuned on "test".
The slots are the fields of `logic.Term`.
"""

from typing import Literal

Split = Literal["train", "dev", "test"]

# By split and relation, with | between wordings.
WORDINGS: dict[Split, dict[str, str]] = {
    "train": {
        "kind": "{0.one} is a kind of {1.bare}|{0.many} are a type of {1.bare}|{1.many} include {0.many}"
        "|{0.one} is an example of {1.one}|{0.many} are kinds of {1.many}|{0.one} counts as {1.one}"
        "|one kind of {1.bare} is the {0.bare}|{0.many} are classified as {1.many}",
        "all": "all {0.many} {1.do}|{0.many} {1.do}|every {0.bare} {1.does}|{0.one} {1.does}"
        "|all {0.many} {1.do}|if something is {0.one} then it {1.does}|all of the {0.many} {1.do}"
        "|it is true of all {0.many} that they {1.do}|every single {0.bare} {1.does}",
        "no": "no {0.many} {1.do}|{0.many} {1.do_not}|no {0.bare} {1.does}|{0.one} {1.does_not}"
        "|none of the {0.many} {1.do}|if something is {0.one} then it {1.does_not}|zero {0.many} {1.do}"
        "|you will find no {0.bare} which {1.does}|it is false that some {0.many} {1.do}",
        "some": "some {0.many} {1.do}|some {0.many} {1.do}|some of the {0.many} {1.do}"
        "|at least one {0.bare} {1.does}|a few {0.many} {1.do}|there is {0.one} which {1.does}"
        "|many {0.many} {1.do}|a number of {0.many} {1.do}|half of the {0.many} {1.do}"
        "|various {0.many} {1.do}",
        "some-not": "some {0.many} {1.do_not}|not all {0.many} {1.do}|at least one {0.bare} {1.does_not}"
        "|a few {0.many} {1.do_not}|many {0.many} {1.do_not}|a number of {0.many} {1.do_not}",
        "only": "only {0.many} {1.do}|only {0.one} {1.does}|nothing but {0.one} {1.does}"
        "|it is just {0.many} that {1.do}|nothing other than {0.one} {1.does}",
        "is": "{0.one} {1.does}|{0.one} {1.does}|we know that {0.one} {1.does}",
        "is-not": "{0.one} {1.does_not}|{0.one} {1.does_not}|clearly {0.one} {1.does_not}",
        "true": "{0.does}|{0.does}|{0.does}|{0.does} today|we know that {0.does}",
        "false": "{0.does_not}|{0.does_not}|{0.does_not}|{0.does_not} today|it is false that {0.does}",
        "if": "if {0.does} then {1.does}|if {0.does}, {1.does}|{1.does} if {0.does}|when {0.does}, {1.does}"
        "|{1.does} when {0.does}|if {0.does}, then {1.does}|every time {0.does}, {1.does}"
        "|{1.does} in case {0.does}|assuming that {0.does}, {1.does}|{1.does} once {0.does}",
        "if-not": "if {0.does} then {1.does_not}|when {0.does}, {1.does_not}|{1.does_not} if {0.does}",
        "or": "either {0.does} or {1.does}|{0.does} or {1.does}|{0.does}, or else {1.does}",
        "more": "{0.one} is {2.more} than {1.one}|{0.one} is {2.more} than {1.one}"
        "|{1.one} is {2.less} than {0.one}|{0.many} are {2.more} than {1.many}"
        "|{1.one} is not as {2.bare} as {0.one}|{0.one} is much {2.more} than {1.one}"
        "|next to {1.one}, {0.one} is {2.more}",
        "part": "{0.one} is a part of {1.one}|{0.many} are parts of {1.many}|{1.one} contains {0.one}"
        "|{0.one} is part of {1.one}|{0.many} are found in {1.many}|{1.many} are made of {0.many}"
        "|{0.one} is inside {1.one}|{0.one} is a piece of {1.one}|{1.one} is built from {0.many}",
        "cause": "{0.bare} causes {1.bare}|{0.bare} causes {1.bare}|{0.bare} leads to {1.bare}"
        "|{1.bare} is caused by {0.bare}|{0.bare} results in {1.bare}|{1.bare} results from {0.bare}"
        "|{0.bare} produces {1.bare}|{1.bare} is an effect of {0.bare}|{0.bare} is a cause of {1.bare}"
        "|{1.bare} is due to {0.bare}|{0.bare} is responsible for {1.bare}|{1.bare} comes from {0.bare}",
        "acts": "{0.many} {2.do} {1.many}|{0.one} {2.does} {1.many}|{0.one} {2.does} {1.one}"
        "|{0.many} can {2.do} {1.many}|all {0.many} {2.do} {1.many}",
    },
    "dev": {
        "kind": "{0.one} is a form of {1.bare}|{0.many} are a variety of {1.bare}",
        "all": "any {0.bare} {1.does}|{0.many} all {1.do}",
        "no": "not one {0.bare} {1.does}|there are no {0.many} which {1.do}",
        "some": "several {0.many} {1.do}",
        "some-not": "several {0.many} {1.do_not}",
        "only": "{0.many} alone {1.do}",
        "is": "{0.one} really {1.does}",
        "is-not": "{0.one} really {1.does_not}",
        "true": "{0.does} now",
        "false": "{0.does_not} now",
        "if": "as long as {0.does}, {1.does}|{1.does} as soon as {0.does}",
        "if-not": "as long as {0.does}, {1.does_not}",
        "or": "{0.does}, or otherwise {1.does}",
        "more": "{0.one} is a lot {2.more} than {1.one}|{1.many} are a bit {2.less} than {0.many}",
        "part": "{0.one} is a section of {1.one}|{1.one} holds {0.one}",
        "cause": "{0.bare} triggers {1.bare}|{1.bare} stems from {0.bare}",
        "acts": "{0.many} will {2.do} {1.many}",
    },
    "test": {
        "kind": "{0.one} is a sort of {1.bare}|{0.many} are a class of {1.many}",
        "all": "each {0.bare} {1.does}|anything that is {0.one} {1.does}|without exception, {0.many} {1.do}",
        "no": "not a single {0.bare} {1.does}|there is no {0.bare} that {1.does}",
        "some": "certain {0.many} {1.do}|there are {0.many} that {1.do}",
        "some-not": "certain {0.many} {1.do_not}|not every {0.bare} {1.does}",
        "only": "nothing except {0.one} {1.does}",
        "is": "in fact, {0.one} {1.does}",
        "is-not": "in fact, {0.one} {1.does_not}",
        "true": "as it happens, {0.does}|in fact, {0.does}",
        "false": "as it happens, {0.does_not}|it is not the case that {0.does}",
        "if": "whenever {0.does}, {1.does}|{1.does} provided that {0.does}|{1.does} whenever {0.does}",
        "if-not": "whenever {0.does}, {1.does_not}|{1.does_not} provided that {0.does}",
        "or": "one of two things is so: {0.does} or {1.does}",
        "more": "{0.one} is far {2.more} than {1.one}|compared with {1.one}, {0.one} is {2.more}"
        "|{1.many} are somewhat {2.less} than {0.many}",
        "part": "{0.one} forms part of {1.one}|{0.one} is a component of {1.one}"
        "|{1.one} has {0.one} among its parts",
        "cause": "{0.bare} brings about {1.bare}|{1.bare} is a consequence of {0.bare}"
        "|{0.bare} gives rise to {1.bare}",
        "acts": "each {0.bare} {2.does} {1.many}|{0.many} tend to {2.do} {1.many}",
    },
}

NAMES: dict[Split, str] = {
    "train": "tom|mary|john|anna|sam|rex|lucy|peter|maria|david|socrates|alice|bob|kim|omar|it|this",
    "dev": "hugo|nina|ravi|clara|felix",
    "test": "priya|marek|ingrid|tariq|yuki|oscar|wanda",
}

# An adjective, its comparative, and the opposite comparative.
SCALES: dict[Split, str] = {
    "train": "big,bigger,smaller|tall,taller,shorter|hot,hotter,colder|heavy,heavier,lighter"
    "|old,older,younger|fast,faster,slower|hard,harder,softer|small,smaller,larger|cold,colder,warmer"
    "|long,longer,shorter|dense,more dense,less dense|bright,brighter,dimmer|strong,stronger,weaker"
    "|slow,slower,faster|common,more common,less common|high,higher,lower|young,younger,older",
    "dev": "thick,thicker,thinner|rich,richer,poorer|useful,more useful,less useful",
    "test": "wide,wider,narrower|loud,louder,quieter|clean,cleaner,dirtier|famous,more famous,less famous",
}

# None of these passes along a chain, as "contain" does.
VERBS: dict[Split, str] = {
    "train": "eat|chase|live in|live near|use|attract|avoid|carry|protect|damage|feed on|build|hunt|have|make"
    "|grow on|look for|move|cover|hide from|drink|sell|orbit|absorb",
    "dev": "admire|paint|depend on",
    "test": "envy|repair|write about|visit",
}

# Training takes these three from WorldTree.
NOUNS: dict[Split, str] = {
    "dev": "baker|pianist|ferry|sofa|lawyer|novel|trumpet|cottage|sailor|taxi|helmet|tourist|wallet|bakery",
    "test": "plumber|violinist|canoe|cupboard|banker|sonnet|accordion|bungalow|juggler|tram|sandal|pilgrim"
    "|suitcase|tavern|librarian|lantern|cathedral|referee|bracelet|waiter",
}
PREDICATES: dict[Split, str] = {
    "dev": "need a licence|arrive on time|have a nickname|cost money|be popular|be insured|attract crowds",
    "test": "pay rent|have a passport|appear in films|be fashionable|be licensed|stay in the village"
    "|win prizes|belong to the club|need a permit|be punctual|leave at noon",
}
EVENTS: dict[Split, str] = {
    "dev": "inflation|boredom|traffic|gossip|overtime|panic|bad planning|a strike",
    "test": "unemployment|jealousy|bankruptcy|vandalism|insomnia|a scandal|a long delay|poor service"
    "|embarrassment|corruption|a price war",
}
