"""What common verbs take after them. The lists are model-written; an unlisted verb may do anything."""

from explicans.text.words import word_set

# They take no object, and so have no passive.
INTRANSITIVE = word_set(
    """appear arise arrive ache bask become be bloom chat collide come compete complain cough crawl creep
    cry decay die differ disappear dwell emerge exist fall flourish flow frown gleam glitter glow go
    happen hesitate hibernate howl kneel laugh lie linger live migrate nap occur perish persist prevail
    proceed react remain reside rise roar seem shiver sit sleep smile sneeze snore sparkle stay stroll
    talk thrive tremble twinkle vanish wander weep wilt wither yawn"""
)
# These take a description of their subject: "becomes ice".
LINKING = frozenset({"be", "become", "seem", "remain", "stay", "appear"})
DESCRIBING = LINKING | word_set("look feel sound taste smell get grow turn prove keep")
# What is their object can stand alone as their subject: "heat melts ice", "ice melts".
ERGATIVE = word_set(
    """bake begin bend blow boil bounce break burn burst change close collapse condense continue contract
    cook cool crack crash darken decompose decrease dissolve divide double drop dry end erode evaporate
    expand explode fade fill float form freeze grow harden hatch heal heat improve increase melt mix
    move multiply open reflect ring ripen roll rot rotate rust scatter separate shake shatter shrink
    sink slide slow snap soften spill spin split spread start stop stretch tear thaw turn vibrate wake
    warm weaken widen"""
)
OBJECT_OPTIONAL = ERGATIVE | word_set(
    """answer approach ask attack bite breathe build call chew clean climb count dance dig draw drink drive
    eat enter erupt exercise fail feed fight finish fly follow forget graze hear help hide hunt hurt
    jump kick kill know leak learn leave lose paint pass pay play practise pull push read remember
    reproduce return ride run sail see sew shine shoot shout sing smoke speak steal sting study survive
    swim teach think travel try understand visit wait walk wash watch win work write"""
)
TAKES_INFINITIVE = word_set(
    """agree aim appear ask attempt be begin choose come continue decide expect fail forget get go happen
    hate have help hope intend learn like love manage mean need offer plan prefer prepare pretend promise
    refuse remember seek seem start struggle tend try wait want wish"""
)
# Before an object and its infinitive: "causes ice to melt", and with no "to", "makes ice melt".
OBJECT_TO = word_set(
    """advise allow ask cause compel enable encourage expect force get help invite lead need order permit
    persuade prompt require teach tell train urge use want"""
)
OBJECT_BARE = word_set("make let have see hear watch feel help")
OBJECT_ING = word_set(
    "mean keep find show involve include leave stop prevent imagine remember catch like hate"
)
# Before an object and what it is or becomes: "keeps ice cold", "calls it frost".
OBJECT_QUALITY = word_set("make keep get leave find consider turn hold call paint render")
NAMING = word_set("call name consider make label term declare elect")
TWO_OBJECTS = word_set("give send show tell offer lend sell bring hand teach pay owe buy ask cost cause")
TAKES_CLAUSE = word_set(
    """accept admit agree announce argue assume be believe claim conclude confirm decide demand deny
    discover doubt ensure expect explain fear feel find forget guess hear hope imply indicate insist know
    learn mean mention note notice observe predict promise prove read realise realize recall remember
    report require reveal say see show state suggest suppose suspect think understand warn wish write"""
)
NO_PASSIVE = frozenset({"have", "lack", "resemble", "cost", "weigh", "last", "equal", "fit", "suit", "get"})
# With the preposition that leads their object. The first group cannot do without it.
NEEDS_PREPOSITION = {
    verb: preposition
    for preposition, verbs in {
        "on": "depend rely insist prey",
        "of": "consist dispose",
        "to": "belong listen respond refer adhere object",
        "with": "collide interact cope react compete",
        "at": "stare glance look",
        "for": "wait",
        "in": "participate",
        "from": "differ",
    }.items()
    for verb in verbs.split()
}
TAKES_PREPOSITION = {
    verb: preposition
    for preposition, verbs in {
        "on": "feed focus act work",
        "to": "lead contribute adapt apply stick talk speak",
        "with": "agree deal combine play",
        "at": "laugh smile point",
        "for": "search care account stand ask pay",
        "in": "result believe",
        "from": "suffer benefit",
        "around": "revolve",
    }.items()
    for verb in verbs.split()
} | NEEDS_PREPOSITION
# The preposition before an ARG2 that follows the object; none after such as "call".
SECOND_OBJECT = {
    verb: preposition
    for preposition, verbs in {
        "to": """give send show tell offer lend sell pass bring hand teach throw pay owe read write mail
            deliver explain add attach connect carry transfer transport provide supply donate serve""",
        "into": "turn convert change transform divide split",
        "with": "fill cover mix combine replace compare share",
        "from": "protect take remove steal borrow receive get separate absorb",
        "for": "use need require",
        "": "call name consider make",
    }.items()
    for verb in verbs.split()
}
# Their object can go "to" or "into" something.
MOVING = ERGATIVE | word_set(
    """absorb apply attract bind cause conduct direct do draw drive emit expose extend feed force guide
    introduce lead lift limit link lose lower pour present pull pump push put raise reduce relate release
    return take tie"""
)
# "Is made of ice", "deprives ice of heat".
TAKES_OF = word_set("make compose comprise form build construct rid deprive accuse inform remind convince")
# A sentence cannot stop at one of these.
NEEDS_COMPLEMENT = word_set("be become seem have mean contain include require cause consist")


def stands_alone(verb: str) -> bool:
    return verb in OBJECT_OPTIONAL or verb in INTRANSITIVE - {"be", "become", "seem"}


def has_passive(verb: str) -> bool:
    return verb not in INTRANSITIVE and verb != "have" and verb not in NEEDS_PREPOSITION
