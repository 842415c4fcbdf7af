"""The open-class words. They teach a reader which words tend to be nouns, verbs or adjectives, and nothing more."""


def listed(text: str) -> list[str]:
    return text.split()


ROLES = listed("""
    accountant actor admin administrator adult adviser agent analyst applicant apprentice architect artist assistant
    athlete auditor author baby baker beginner borrower boss buyer cadet candidate captain caretaker cashier chef child
    citizen cleaner clerk client coach colleague commuter consultant contractor cook courier customer dancer dentist
    designer developer director diver doctor donor boy girl driver editor electrician employee engineer expert farmer
    friend gardener graduate guard guest guide hero hiker host human hunter inspector instructor intern judge king
    knight landlord lawyer lead leader librarian maintainer manager mechanic member mentor minor musician neighbour
    novice nurse officer operator owner painter parent partner passenger patient pharmacist pilot player plumber priest
    professor pupil queen reader recruit referee researcher resident retiree reviewer rider runner sailor scholar
    scientist seller singer soldier speaker specialist student subscriber supervisor supplier surgeon suspect swimmer
    teacher technician teenager tenant tester tourist trainee traveller tutor user vendor veteran visitor volunteer
    voter waiter witness wizard woman man worker writer
""")

CREATURES = listed("""
    amphibian ant ape arthropod bat bee beetle bird butterfly camel canary carnivore chicken crab crocodile crow deer
    dolphin donkey dragon duck eagle elephant emu feline fish fox frog giraffe goat goose hawk hen herbivore horse
    insect invertebrate kitten lizard mammal monkey moth octopus ostrich otter owl parrot penguin pet pig pony predator
    primate puppy rat reptile robin rodent salmon seal shark sheep snail snake sparrow spider swan toad turtle
    vertebrate whale wolf worm zebra cactus fern flower fungus grass herb moss oak organism plant rose shrub tree vine
    weed
""")

THINGS = listed("""
    account address agreement alarm album alert antenna apple appliance application appointment area article award
    backup badge bag balance ball bank barrel base basket battery beak bed bell belt benefit bicycle bill blade block
    board boat boiler bolt bonus book booking boot bottle box brake branch bridge bucket budget bug build building bulb
    bus button cabin cabinet cable cafe cake call camera campus car card cart case castle cell certificate chain chair
    change channel charge charger check chip circuit city claim class claw clinic clock cloud club cluster coat code
    coil coin college committee company complaint component compound computer conductor connection container contract
    control copy cord cottage council country coupon course court cover crate crew crop cup current cycle dashboard
    database deadline debt deck defect degree delivery department deposit desk device diploma discount disease dish disk
    display document door drawer drink drive drug egg element elevator email engine entrance entry error event exam exit
    factory fan farm fault feather feature fee fence fever field figure file filter fin fine fire flag flight floor
    folder forest form fridge fruit fuse game garage garden gate generator gift gill glove goal grade grant group gym
    hall handle harbour hat hazard heater helmet hill hive holiday hook horn hospital hotel house incident insulator
    integer interview invoice island issue jacket jar job journal kettle key kitchen knife lab label ladder lake lamp
    lane laptop law leaf leak lease leg lesson letter level lever library licence license lid light limit line link
    liquid list loan lobby lock log lounge machine magnet map market mask match meal medal meeting membership menu
    message metal meter mineral mirror model module monitor motor mountain movie museum nail nest network node note
    notice number ocean offer office order outlet oven package page panel parcel park part party pass passport password
    patch path payment penalty pension permit phone photo picture pipe plan plane planet plate platform plug point
    policy pond pool port post prescription price printer prize problem process product profile program project pump
    purchase quiz radio rash receipt record refund region relay release rent report request reservation result review
    reward ring risk river road robot rock roof room root rope route router salary sample scale scanner schedule school
    score screen seat section seed sensor server service session shape shelf shell shield shift ship shipment shop sign
    signal signature siren site socket solid song source square stage star state station status step stone store storm
    stove street subscription switch sword symptom system table tablet tag tail tank task tax team tent test theme
    thermostat ticket timer token tool tooth tower town toy track trail train trip truck tunnel uniform unit update
    upgrade valve van vault vegetable vehicle video village virus visa voucher wall warehouse warning warranty watch
    weapon website wheel window wing wire yard zone
""")

STUFF = listed("""
    access acid advice air alcohol approval attention baggage blood bread butter care cash cheese clay clearance coal
    coffee consent copper cotton credit damage data dust electricity energy equipment experience feedback finance flour
    food fuel fur gas gear glass gluten gold hair heat help honey ice information ink insurance iron juice leather leave
    luggage mail maintenance meat medicine milk money music oil oxygen paper parking permission plastic power pressure
    protection rain rice rubber safety salt sand security shade shipping silk silver smoke snow software soil space
    staff steam steel storage sugar sunlight support surgery tea time traffic training transport treatment waste water
    wheat wind wood wool work
""")

ADJECTIVES = listed("""
    abnormal absent acidic active adorable afraid aggressive alive amenable ancient angry annual anxious aquatic asleep
    automatic available awake awful bad bald basic beautiful bitter black blank blind brave bright brittle broad broken
    brown busy calm careful cheap cheerful clean clear clever closed cloudy common complete complex composite conductive
    confidential contagious cool correct critical crowded cruel curious current cute damp dangerous dark dead deep
    defective delicate dense difficult digital dirty discordant dizzy domestic dry due dull eager early earthy easy
    edible elderly electric electrical eligible empty equal even excellent exempt expensive external faint fair fake
    famous fast fat faulty feisty fierce final firm fit flammable flat flexible floral fluffy foreign formal fragile
    free frequent fresh friendly frozen fruity full funny generous gentle golden good grey guilty happy hard harmful
    harmless hazardous healthy heavy helpful hidden high hollow honest hot huge humble hungry icy idle ill illegal
    imaginary immune imperfect important inactive independent innocent internal international invalid junior large late
    lazy legal light little live local lonely long loose loud lovely low loyal lucky luminous magnetic main major
    mandatory mature mean medical metallic mild moderate modern moist mortal muddy narrow native natural negative
    nervous new nocturnal noisy normal obese odd official offline old online opaque open optional orange organic overdue
    pale patient perishable permanent personal pink plain poisonous polite poor popular portable positive powerful
    pregnant premium present prime private proud public pure purple quick rare raw ready real recent reckless regular
    reliable remote rich rigid ripe risky rotten rude rusty sad safe salty secret secure senior sensitive serious severe
    shallow sharp shiny short shy sick silent simple sleepy slippery slow small smooth snowy soft solar solid soluble
    sour spare special spicy stable stale steady steep sterile sticky strange strict strong successful suitable sunny
    suspicious sweet tall tame temperate temporary thick thin thirsty tidy tight tiny tired toxic transparent tropical
    ugly unhappy unsafe unstable unusual upset urgent useful vacant valid valuable vegan venomous visible vulnerable
    warm waterproof weak wealthy wet wide wild windy wireless wise wooden wounded wrong yellow
""")

TRANSITIVE = listed("""
    absorb accept access activate admire admit advise affect answer approve archive assign attack attend attract audit
    avoid bake block board book borrow break bring build buy call cancel carry catch cause change charge check choose
    claim clean clear climb close collect complete conduct confirm contact contain control cook cool copy cover create
    cross damage defeat delete deliver deploy destroy detect download drink drive earn edit emit employ encrypt enjoy
    enter exceed fail fear feed file fill find finish fix flag follow get give greet grow guard handle hate heat help
    hire hold host hunt ignore include inspect install invite issue join keep know lack lay lead leave lift load lock
    lose love maintain make manage mark meet merge miss monitor notify obey offer open operate order own paint pass pay
    perform play power prepare prescribe press print process produce protect provide publish pull push raise reach read
    receive recommend record reflect reject release renew rent repair replace report request require reserve reset
    restart return review ride run scan sell send serve share ship show sign skip speak start stop store study submit
    supervise supply support take teach test touch track train treat trigger trust unlock update upload use verify view
    want wash watch wear win write
""")

INTRANSITIVE = listed("""
    apply arrive bark beep belong bend bite blink bloom boil bounce breathe burn buzz climb compete connect crash crawl
    cry dance depend dissolve dive drip drive expire explode fail fall flash float flow fly freeze glow graduate grow
    hibernate hide hum hunt jump land laugh leak listen live melt migrate move open operate overheat park pass play purr
    qualify register respond rest retire ring rise roar roll run rust sail shine shrink sing sink sit sleep smile smoke
    sound spin stand start stay stop succeed survive swim talk travel trip turn vibrate vote wait walk wilt work
""")

NAMES = listed("""
    Aaron Ada Ahmed Aisha Alex Alice Amir Amy Ana Andre Arthur Ben Beth Bill Carl Carla Carlos Carol Chen Chris Clara
    Colin Dan Dana David Diego Elena Eli Ella Emily Emma Eva Eve Fatima Felix Frank George Grace Hana Hannah Henry Hugo
    Ian Ivan Jack James Jane Joe John Jose Julia Kate Ken Kim Lara Laura Lee Lena Leo Lily Linda Lisa Lucas Lucy Luis
    Maria Mark Mary Max Maya Mei Mia Mike Nadia Nina Noah Nora Olga Oliver Omar Oscar Paul Peter Polly Priya Raj Ravi
    Rex Rita Rosa Sally Sam Sara Sarah Sofia Stella Sue Tara Tim Tina Tom Uma Vera Victor Wendy Yuki Zoe
""")

# Words that the constructions and fillers also use, or that look like verbs. Every split keeps them as content too.
TRICKY_ADJECTIVES = listed("""
    amazing boring caring certain charming daring exciting false fine general great interesting just known last likely
    little long next pretty right still sure true well willing
""")
TRICKY_VERBS = listed("believe consider count find follow keep know make note provide remember thank")

# The words of RuleTaker's and PARARULE-Plus's English, which every split keeps.
PLAIN_NAMES = listed("Alan Anne Bob Charlie Dave Eric Erin Fiona Fred Gary Harry")
PLAIN_ADJECTIVES = listed("big blue cold furry green kind nice quiet red rough round smart white young")
PLAIN_ANIMALS = listed("bear cat cow dog lion mouse rabbit squirrel tiger")
PLAIN_VERBS = ["chase", "eat", "like", "need", "see", "visit"]

IRREGULAR_PLURALS = {
    "child": "children", "deer": "deer", "fish": "fish", "fungus": "fungi", "goose": "geese", "hero": "heroes",
    "knife": "knives", "leaf": "leaves", "man": "men", "mouse": "mice", "person": "people", "quiz": "quizzes",
    "salmon": "salmon", "sheep": "sheep", "shelf": "shelves", "tooth": "teeth", "wolf": "wolves", "woman": "women",
}  # fmt: skip

# Each entry is the base form, the past and the participle.
_VERB_FORMS = listed("""
    bend/bent/bent bite/bit/bitten break/broke/broken bring/brought/brought build/built/built buy/bought/bought
    catch/caught/caught choose/chose/chosen drink/drank/drunk drive/drove/driven eat/ate/eaten fall/fell/fallen
    feed/fed/fed find/found/found fly/flew/flown freeze/froze/frozen get/got/got give/gave/given go/went/gone
    grow/grew/grown have/had/had hide/hid/hidden hold/held/held keep/kept/kept know/knew/known lay/laid/laid
    lead/led/led leave/left/left lose/lost/lost make/made/made meet/met/met pay/paid/paid read/read/read
    reset/reset/reset ride/rode/ridden ring/rang/rung rise/rose/risen run/ran/run see/saw/seen sell/sold/sold
    send/sent/sent shine/shone/shone show/showed/shown shrink/shrank/shrunk sing/sang/sung sink/sank/sunk sit/sat/sat
    sleep/slept/slept speak/spoke/spoken spin/spun/spun stand/stood/stood swim/swam/swum take/took/taken
    teach/taught/taught wear/wore/worn win/won/won write/wrote/written
""")
IRREGULAR_VERBS = {base: (past, participle) for base, past, participle in (forms.split("/") for forms in _VERB_FORMS)}
