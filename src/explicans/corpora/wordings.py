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
        "|one kind of {1.bare} is the {0.bare}|{0.many} are classified as {1.many}"
        "|{0.one} is a type of {1.bare}|{0.many} belong to the {1.many}|{0.many} are among the {1.many}"
        "|{0.one} is a species of {1.bare}|{0.many} are a subset of {1.many}|to be {0.one} is to be {1.one}",
        "all": "all {0.many} {1.do}|{0.many} {1.do}|every {0.bare} {1.does}|{0.one} {1.does}"
        "|all {0.many} {1.do}|if something is {0.one} then it {1.does}|all of the {0.many} {1.do}"
        "|it is true of all {0.many} that they {1.do}|every single {0.bare} {1.does}"
        "|whatever is {0.one} {1.does}|every last {0.bare} {1.does}|{0.many}, all of them, {1.do}"
        "|everything which is {0.one} {1.does}|in all cases, {0.many} {1.do}",
        "no": "no {0.many} {1.do}|{0.many} {1.do_not}|no {0.bare} {1.does}|{0.one} {1.does_not}"
        "|none of the {0.many} {1.do}|if something is {0.one} then it {1.does_not}|zero {0.many} {1.do}"
        "|you will find no {0.bare} which {1.does}|it is false that some {0.many} {1.do}"
        "|nothing which is {0.one} {1.does}|in no case is it true that {0.one} {1.does}"
        "|there has never been {0.one} which {1.does}|absolutely no {0.many} {1.do}",
        "some": "some {0.many} {1.do}|some {0.many} {1.do}|some of the {0.many} {1.do}"
        "|at least one {0.bare} {1.does}|a few {0.many} {1.do}|there is {0.one} which {1.does}"
        "|a number of {0.many} {1.do}|various {0.many} {1.do}|one or more {0.many} {1.do}"
        "|a handful of {0.many} {1.do}|you can find {0.many} which {1.do}|in some cases, {0.many} {1.do}"
        "|particular {0.many} {1.do}|there exist {0.many} which {1.do}",
        "most": "most {0.many} {1.do}|most of the {0.many} {1.do}|more than half of the {0.many} {1.do}",
        "some-not": "some {0.many} {1.do_not}|not all {0.many} {1.do}|at least one {0.bare} {1.does_not}"
        "|a few {0.many} {1.do_not}|a number of {0.many} {1.do_not}"
        "|it is false that all {0.many} {1.do}|there exist {0.many} which {1.do_not}",
        "only": "only {0.many} {1.do}|only {0.one} {1.does}|nothing but {0.one} {1.does}"
        "|it is just {0.many} that {1.do}|nothing other than {0.one} {1.does}"
        "|{0.many} are the only ones that {1.do}|none but {0.many} {1.do}|solely {0.many} {1.do}"
        "|{0.many} {1.do}, and nothing else does|nothing apart from {0.many} {1.does}",
        "anyone": "anyone who {0.does} {1.does}|everyone who {0.does} {1.does}|those who {0.do} {1.do}"
        "|if someone {0.does}, they {1.do}|people who {0.do} {1.do}|whoever {0.does} {1.does}",
        "all-that": "{0.many} that {1.do} {2.do}|every {0.bare} that {1.does} {2.does}"
        "|if {0.one} {1.does}, it {2.does}|{0.one} {2.does} if it {1.does}|all {0.many} which {1.do} {2.do}",
        "is": "{0.one} {1.does}|{0.one} {1.does}|we know that {0.one} {1.does}|indeed, {0.one} {1.does}",
        "is-not": "{0.one} {1.does_not}|{0.one} {1.does_not}|clearly {0.one} {1.does_not}",
        "true": "{0.does}|{0.does}|{0.does}|{0.does} today|we know that {0.does}"
        "|it is true that {0.does}|it turns out that {0.does}",
        "false": "{0.does_not}|{0.does_not}|{0.does_not}|{0.does_not} today|it is false that {0.does}"
        "|it is not true that {0.does}|it turns out that {0.does_not}",
        "if": "if {0.does} then {1.does}|if {0.does}, {1.does}|{1.does} if {0.does}|when {0.does}, {1.does}"
        "|{1.does} when {0.does}|if {0.does}, then {1.does}|every time {0.does}, {1.does}"
        "|{1.does} in case {0.does}|assuming that {0.does}, {1.does}|{1.does} once {0.does}"
        "|supposing {0.does}, {1.does}|in the event that {0.does}, {1.does}"
        "|{1.does} on condition that {0.does}"
        "|{1.does} every time {0.does}|where {0.does}, {1.does}|{1.does} assuming {0.does}",
        "if-both": "if {0.does} and {1.does}, {2.does}|{2.does} if {0.does} and {1.does}"
        "|when {0.does} and {1.does}, {2.does}|if {1.does} and {0.does} then {2.does}"
        "|if {0.does}, {2.does}, assuming that {1.does}|{2.does} once {0.does} and also {1.does}",
        "if-either": "if {0.does} or {1.does}, {2.does}|{2.does} if {0.does} or {1.does}"
        "|when {1.does} or {0.does}, {2.does}|if either {0.does} or {1.does} then {2.does}",
        "unless": "{1.does} unless {0.does}|unless {0.does}, {1.does}|{1.does} except when {0.does}",
        "only-if": "{1.does} only if {0.does}|{1.does} only when {0.does}|{1.does_not} unless {0.does}",
        "if-not": "if {0.does} then {1.does_not}|when {0.does}, {1.does_not}|{1.does_not} if {0.does}"
        "|supposing {0.does}, {1.does_not}|{1.does_not} every time {0.does}",
        "or": "either {0.does} or {1.does}|{0.does} or {1.does}|{0.does}, or else {1.does}"
        "|at least one of these is true: {0.does}, or {1.does}",
        "more": "{0.one} is {2.more} than {1.one}|{0.one} is {2.more} than {1.one}"
        "|{1.one} is {2.less} than {0.one}|{0.many} are {2.more} than {1.many}"
        "|{1.one} is not as {2.bare} as {0.one}|{0.one} is much {2.more} than {1.one}"
        "|next to {1.one}, {0.one} is {2.more}|{1.one} is slightly {2.less} than {0.one}"
        "|{1.many} are {2.less} than {0.many}|relative to {0.one}, {1.one} is {2.less}",
        "part": "{0.one} is a part of {1.one}|{0.many} are parts of {1.many}|{1.one} contains {0.one}"
        "|{0.one} is part of {1.one}|{0.many} are found in {1.many}|{1.many} are made of {0.many}"
        "|{0.one} is inside {1.one}|{0.one} is a piece of {1.one}|{1.one} is built from {0.many}"
        "|{0.one} is an element of {1.one}|{0.one} makes up some of {1.one}|within {1.one} there is {0.one}"
        "|{1.one} incorporates {0.one}",
        "cause": "{0.bare} causes {1.bare}|{0.bare} causes {1.bare}|{0.bare} leads to {1.bare}"
        "|{1.bare} is caused by {0.bare}|{0.bare} results in {1.bare}|{1.bare} results from {0.bare}"
        "|{0.bare} produces {1.bare}|{1.bare} is an effect of {0.bare}|{0.bare} is a cause of {1.bare}"
        "|{1.bare} is due to {0.bare}|{0.bare} is responsible for {1.bare}|{1.bare} comes from {0.bare}"
        "|{0.bare} creates {1.bare}|{1.bare} follows from {0.bare}|{1.bare} happens because of {0.bare}"
        "|{1.bare} is the outcome of {0.bare}|{0.bare} sets off {1.bare}|{0.bare} provokes {1.bare}",
        "acts": "{0.many} {2.do} {1.many}|{0.one} {2.does} {1.many}|{0.one} {2.does} {1.one}"
        "|{0.many} can {2.do} {1.many}|all {0.many} {2.do} {1.many}|every {0.bare} {2.does} {1.many}"
        "|{0.many} are known to {2.do} {1.many}",
    },
    "dev": {
        "kind": "{0.one} is a form of {1.bare}|{0.many} are a variety of {1.bare}",
        "all": "any {0.bare} {1.does}|{0.many} all {1.do}",
        "no": "not one {0.bare} {1.does}|there are no {0.many} which {1.do}",
        "some": "several {0.many} {1.do}",
        "some-not": "several {0.many} {1.do_not}",
        "only": "{0.many} alone {1.do}",
        "most": "the bulk of {0.many} {1.do}",
        "anyone": "a person who {0.does} {1.does}",
        "all-that": "any {0.bare} which {1.does} {2.does}",
        "is": "{0.one} really {1.does}",
        "is-not": "{0.one} really {1.does_not}",
        "true": "{0.does} now",
        "false": "{0.does_not} now",
        "if": "as long as {0.does}, {1.does}|{1.does} as soon as {0.does}",
        "if-not": "as long as {0.does}, {1.does_not}",
        "if-both": "as long as {0.does} and {1.does}, {2.does}",
        "if-either": "as soon as {0.does} or {1.does}, {2.does}",
        "unless": "{1.does}, except if {0.does}",
        "only-if": "{1.does}, but only as long as {0.does}",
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
        "most": "the majority of {0.many} {1.do}",
        "anyone": "each person who {0.does} {1.does}",
        "all-that": "each {0.bare} that {1.does} {2.does}|{0.one} {2.does} provided that it {1.does}",
        "is": "in fact, {0.one} {1.does}",
        "is-not": "in fact, {0.one} {1.does_not}",
        "true": "as it happens, {0.does}|in fact, {0.does}",
        "false": "as it happens, {0.does_not}|it is not the case that {0.does}",
        "if": "whenever {0.does}, {1.does}|{1.does} provided that {0.does}|{1.does} whenever {0.does}",
        "if-not": "whenever {0.does}, {1.does_not}|{1.does_not} provided that {0.does}",
        "if-both": "whenever {0.does} and {1.does}, {2.does}|{2.does} provided that {0.does} and {1.does}",
        "if-either": "whenever {0.does} or {1.does}, {2.does}|{2.does} provided that {0.does} or {1.does}",
        "unless": "{1.does}, save where {0.does}",
        "only-if": "{1.does} only on those occasions when {0.does}",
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

# For training only: a clause and its denial, in tenses and shapes that a noun and a predicate do not give.
CLAUSES = (
    "it rains,it does not rain|it is cold,it is not cold|the bill was paid,the bill was not paid"
    "|the door is locked,the door is not locked|we leave early,we do not leave early"
    "|prices go up,prices do not go up"
    "|the flight is delayed,the flight is not delayed|you can vote,you cannot vote"
    "|there is a queue,there is no queue"
    "|the light is on,the light is not on|the order has shipped,the order has not shipped"
    "|i am tired,i am not tired"
    "|the deal will close,the deal will not close|she signed the lease,she did not sign the lease"
    "|the road is icy,the road is not icy|the board agrees,the board does not agree"
    "|he has a cold,he has no cold"
    "|the build failed,the build did not fail|they win the bid,they do not win the bid"
    "|it is dark,it is not dark"
    "|the kettle boils,the kettle does not boil|the file exists,the file does not exist"
    "|we get paid,we do not get paid"
    "|the baby sleeps,the baby does not sleep|there is smoke,there is no smoke"
    "|the tank is empty,the tank is not empty"
    "|the claim is accepted,the claim is not accepted|the wind blows,the wind does not blow"
    "|the guests have arrived,the guests have not arrived|the pump runs,the pump does not run"
    "|profits rose,profits did not rise|the game goes ahead,the game does not go ahead"
    "|somebody answers,nobody answers|the seat is taken,the seat is not taken|you may enter,you may not enter"
    "|the sample is pure,the sample is not pure|the bell rang,the bell did not ring"
    "|it is friday,it is not friday"
)

# None of these passes along a chain, as "contain" does.
VERBS: dict[Split, str] = {
    "train": "eat|chase|live in|live near|use|attract|avoid|carry|protect|damage|feed on|build|hunt|have|make"
    "|grow on|look for|move|cover|hide from|drink|sell|orbit|absorb",
    "dev": "admire|paint|depend on",
    "test": "envy|repair|write about|visit",
}

# Training takes more of these three from WorldTree.
NOUNS: dict[Split, str] = {
    "train": "manager|engineer|nurse|teacher|student|customer|employee|driver|pilot|farmer|artist|singer|chef"
    "|soldier|guest|member|tenant|voter|patient|doctor|clerk|trainee|supplier|volunteer|athlete|writer"
    "|officer"
    "|company|shop|school|club|team|charity|van|truck|laptop|phone|printer|parcel|contract|report|ticket"
    "|hotel|office|factory|village|product|machine|project|account|course|visitor|resident|partner|agent",
    "dev": "baker|pianist|ferry|sofa|lawyer|novel|trumpet|cottage|sailor|taxi|helmet|tourist|wallet|bakery",
    "test": "plumber|violinist|canoe|cupboard|banker|sonnet|accordion|bungalow|juggler|tram|sandal|pilgrim"
    "|suitcase|tavern|librarian|lantern|cathedral|referee|bracelet|waiter",
}
PREDICATES: dict[Split, str] = {
    "train": "get a discount|pay tax|need approval|have a badge|work at night|speak french|wear a uniform"
    "|be registered|be expensive|be on the list|be late|be reliable|have a number|receive a letter|own a car"
    "|use the side door|qualify for a grant|be checked every year|come from abroad|be in the database|travel"
    "|have a key|attend the meeting|need training|be exempt|be covered by the policy|make a profit|be busy"
    "|live in town|get a refund|pass the inspection|be eligible|sign the form|have priority|be new|be safe"
    "|require a deposit|stay overnight|meet the standard|be audited|earn points|like music|be available",
    "dev": "need a licence|arrive on time|have a nickname|cost money|be popular|be insured|attract crowds",
    "test": "pay rent|have a passport|appear in films|be fashionable|be licensed|stay in the village"
    "|win prizes|belong to the club|need a permit|be punctual|leave at noon",
}
EVENTS: dict[Split, str] = {
    "train": "stress|debt|fatigue|poverty|crime|noise|a shortage|a power cut|low morale|a recession|a leak"
    "|confusion|overspending|a fine|a complaint|lost sales|high turnover|anger|illness|a crash|data loss"
    "|congestion|a protest|a lawsuit|rising rent|neglect|a mistake|an outage|anxiety|fraud|emigration",
    "dev": "inflation|boredom|traffic|gossip|overtime|panic|bad planning|a strike",
    "test": "unemployment|jealousy|bankruptcy|vandalism|insomnia|a scandal|a long delay|poor service"
    "|embarrassment|corruption|a price war",
}
