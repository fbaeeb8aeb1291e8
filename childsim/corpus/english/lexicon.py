"""Lists of English nouns and adjectives, by what they mean."""

import re
from functools import lru_cache


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def is_animate(noun: str) -> bool:
    return meaning(noun) in ("person", "creature")


def sex(noun: str) -> str:
    """Male or female where the noun says so, else empty."""
    if noun in FEMALES or noun.endswith(_FEMALE_ENDINGS):
        return "female"
    is_compound = noun.endswith(_MALE_ENDINGS) and noun not in _NOT_COMPOUNDS
    return "male" if noun in MALES or is_compound else ""


@lru_cache(maxsize=1 << 13)
def meaning(noun: str) -> str:
    """The kind of thing that a common noun names, or "unlisted". A compound goes by its end."""
    for name, nouns in _MEANINGS.items():
        if noun in nouns:
            return name
    last = re.split("[-+_]", noun)[-1]
    if last != noun:
        return meaning(last)
    if sex(noun):
        return "person"
    if noun.endswith(_CREATURE_ENDINGS):
        return "creature"
    return "abstraction" if noun.removesuffix("s").endswith(_ABSTRACT_ENDINGS) else "unlisted"


def with_plurals(text: str) -> frozenset[str]:
    """Each word and its regular plural. Spellings that aren't words do no harm."""
    return frozenset(
        form for word in text.split() for form in (word, word + "s", word + "es", word[:-1] + "ies")
    )


MALES = with_plurals("""
    boy man men guy fellow fella gentleman daddy dad dada papa father brother son uncle grandpa
    grandfather grandad granddad husband nephew king prince mister mr santa sir lord monk groom
""")
FEMALES = with_plurals("""
    girl woman women lady mommy mom momma mama mummy mum mother sister daughter aunt auntie grandma
    grandmother granny nana wife niece queen princess witch mrs miss ms madam ballerina waitress
    actress hostess stewardess bride nun widow
""")
PEOPLE = MALES | FEMALES
PEOPLE |= with_plurals("""
    person people child children kid friend cousin neighbor neighbour teacher doctor nurse dentist
    farmer driver pilot sailor soldier pirate captain baker barber builder painter dancer singer
    player rider hunter worker keeper zookeeper conductor engineer astronaut firefighter officer
    cop chef waiter grocer butcher carpenter plumber mechanic magician acrobat chief robber
    babysitter sitter visitor stranger student twin parent grownup human adult artist boss buddy
""")
# These can be "it" as well as "he" or "she".
CREATURES = with_plurals("""
    baby doll dolly dollie teddy puppet robot clown snowman scarecrow monster ghost giant dragon elf
    fairy angel dwarf troll gnome unicorn animal creature pet alligator ant anteater antelope ape
    baboon badger bat bear beaver bee beetle bird birdie birdy bluejay buffalo bug bull bulldog
    bumblebee bunny butterfly calf camel canary cat caterpillar cheetah chick chicken chimp
    chimpanzee chipmunk colt cow coyote crab cricket crocodile crow cub deer dinosaur dog doggie
    doggy dolphin donkey dove dragonfly duck duckie duckling ducky eagle eel elephant fawn fish
    fishie fishy flamingo fly foal fox frog froggie froggy gerbil giraffe goat goose gorilla
    grasshopper hamster hawk hedgehog hen hippo hippopotamus horse horsie horsey horsy insect
    kangaroo kitten kitty kittycat koala ladybug lamb lambie leopard lion lizard llama lobster
    mantis mole monkey moose mosquito moth mouse mousie mule octopus ostrich otter owl ox panda
    parakeet parrot peacock pelican penguin pig pigeon piggie piggy piglet pony poodle porcupine
    possum pup puppy pussy pussycat rabbit raccoon rat reindeer rhino rhinoceros robin rooster
    seagull seal shark sheep skunk snail snake sparrow spider squirrel swan tadpole tiger toad
    tortoise turkey turtle walrus wasp weasel whale wolf woodpecker worm zebra alien alpaca
    armadillo bison chameleon cobra dino elk falcon ferret firefly gazelle gecko hyena iguana jaguar
    ladybird lemur meerkat mermaid orangutan panther platypus puffin ram raven rex seahorse shrimp
    sloth slug squid stork toucan vulture
""")
_MALE_ENDINGS = ("man", "men", "boy", "boys", "father", "brother", "boyfriend")
_FEMALE_ENDINGS = ("woman", "women", "girl", "girls", "lady", "mother", "sister", "girlfriend")
_NOT_COMPOUNDS = words("human ottoman talisman german roman abdomen amen omen ramen specimen")
_CREATURE_ENDINGS = ("fish", "bird", "bear", "bug", "snake", "worm", "saurus")
_ABSTRACT_ENDINGS = ("tion", "sion", "ment", "ness", "ity", "ance", "ence", "ism")

# What a child may handle, play with, wear or eat.
VEHICLES = with_plurals("""
    car truck bus train boat ship airplane plane jet helicopter rocket tractor bulldozer digger
    crane firetruck ambulance van jeep taxi trailer wagon cart stroller buggy carriage bike bicycle
    tricycle motorcycle scooter sled vehicle racecar lorry locomotive trolley tram canoe sailboat
    tugboat ferry raft submarine spaceship excavator forklift pickup camper skateboard wheelbarrow
    pram sleigh engine
""")
CLOTHES = with_plurals("""
    hat cap helmet crown mask coat jacket sweater shirt dress skirt pants shorts pajamas sock shoe
    boot slipper sandal mitten glove scarf belt necklace bracelet bow ribbon bandaid diaper bib
    apron bonnet cape costume earring glasses goggles headband hood jeans nightgown overalls
    raincoat robe sneaker suit sunglasses tie tights trousers vest wig
""")
FOODS = with_plurals("""
    apple banana orange grape pear peach plum cherry berry strawberry blueberry raisin lemon melon
    watermelon pineapple avocado tomato potato carrot pea bean pepper onion cucumber pickle pumpkin
    vegetable nut peanut egg cookie cracker biscuit cake cupcake muffin doughnut pancake waffle pie
    pizza sandwich hamburger sausage noodle chip pretzel candy lollipop chocolate apricot bagel bun
    burger cheerio coconut cone donut hotdog lime mango marshmallow meatball mushroom olive
    popsicle prune radish raspberry snack taco treat
""")
CONTAINERS = with_plurals("""
    box bag basket purse wallet backpack suitcase can jar bottle cup mug glass bowl bucket pail pot
    pan teapot kettle pitcher package present barrel bin carton case chest container envelope
    lunchbox toolbox vase cage
""")
INSTRUMENTS = with_plurals("""
    drum bell horn whistle guitar piano xylophone trumpet flute tambourine banjo harmonica shaker
    rattle instrument violin keyboard cymbal maraca kazoo harp saxophone trombone tuba ukulele
""")
THINGS = VEHICLES | CLOTHES | FOODS | CONTAINERS | INSTRUMENTS
THINGS |= with_plurals("""
    thing toy ball balloon block cube lego puzzle ring bead marble kite yoyo hoop bubble card
    sticker book picture photo letter paper crayon pencil pen marker chalk swing slide seesaw house
    dollhouse barn castle tower tent bridge tunnel track ladder hammer saw screwdriver wrench drill
    pliers nail screw tool rake shovel spade broom mop brush comb toothbrush scissors sword gun bat
    racket stick wand flag rope string tape phone telephone camera computer radio television tv
    recorder microphone clock watch key flashlight lamp candle mirror magnet machine umbrella plate
    dish spoon fork knife tray straw napkin towel tissue sponge blanket pillow pacifier potty coin
    penny flower rose plant tree leaf rock stone star moon sun football baseball basketball
    cellphone remote tablet magazine newspaper map record eraser ruler stamp pin clip peg chain
    hose fan vacuum mower iron mixer blender spatula ladle whisk axe hoe mallet lock net frisbee
    domino figurine teether mobile globe telescope thermometer daisy tulip sunflower dandelion
    acorn log cushion quilt cloth washcloth tube pipe board game
""")
FURNITURE = with_plurals("""
    table desk chair stool bench couch sofa crib shelf rug sink tub stove carpet counter cupboard
    cabinet closet drawer dresser bathtub toilet oven fridge refrigerator highchair mat stair
""")
# Parts of a body or of a thing.
PARTS = with_plurals("""
    head face eye ear nose mouth lip tongue tooth teeth cheek chin neck shoulder arm elbow hand
    finger thumb tummy belly lap leg knee foot feet toe body skin hair beard tail wing paw claw
    hoof beak trunk shell fin fur feather whisker antenna mane tusk spot dot stripe wheel tire door
    window roof chimney wall seat motor siren light button knob switch handle lid cover hole
    strap zipper pocket sleeve page petal stem blade number shape part ankle wrist forehead eyebrow
    throat stomach heart bone heel palm snout antler hump scale spike tentacle flipper propeller
    headlight bumper windshield pedal sail dial screen cord battery lever slot spout label tag lace
    buckle collar branch seed peel crust pattern
""")
# What is heard or done.
EVENTS = with_plurals("""
    noise sound voice music tune song story word question answer joke laugh smile cry shout scream
    cough sneeze yawn bark growl hug kiss cuddle pat tickle squeeze push pull shake spin twist throw
    toss catch kick hit knock tap bump bounce roll flip jump hop step walk run ride drive race trip
    swim dance crawl climb fall crash accident look peek try go bite sip taste lick sniff smell nap
    sleep bath break surprise scare move wave clap beat rhythm melody rhyme call giggle whisper
    howl snore burp hiccup breath blow poke pinch rub scratch smack whack slap tug nudge shove swat
    stomp stretch wiggle wag flap leap tumble somersault flight landing chase rescue shot aim grip
    trick party adventure emergency visit wash wipe snuggle smooch
""")
# Nouns for a whole class, which seldom replace the name of a thing: "he's a bug".
GENERAL = with_plurals("""
    thing toy animal creature pet insect bug guy fellow fella friend buddy fruit vegetable plant
    tool instrument vehicle machine
""")
# Imitations of sounds, which taggers take for nouns even where they stand alone.
SOUNDS = words("""
    bang boom pop beep boop honk toot choo chug vroom zoom whoosh ding dong jingle rumble buzz
    splash crunch thump thud clang clank clatter plop smash swish whirr ting chomp munch slurp
    gobble brr vrum click tick tock squeak woof ruff arf meow moo baa neigh oink quack cluck tweet
    chirp ribbit roar grr hiss hoot yum yay whee wee wow ouch oops whoops uhoh peekaboo boo
""")

TIMES = with_plurals("""
    time minute second moment hour day week weekend month year morning afternoon evening night noon
    while bedtime naptime lunchtime dinnertime suppertime summer winter autumn o'clock oclock
    birthday christmas easter halloween thanksgiving monday tuesday wednesday thursday friday
    saturday sunday
""")
# Places when they follow a preposition: "in the kitchen", but "clean the kitchen".
PLACES = with_plurals("""
    kitchen bathroom bedroom room hall hallway basement cellar attic porch yard backyard garden
    floor ground ceiling corner middle top bottom side edge end front back place street road
    sidewalk park playground zoo beach farm circus store shop market school church library office
    hospital work town city country woods forest sky air world bed
""")
# Nouns of set phrases, which nobody goes on to call "it" or "one": "good idea", "a little bit".
NOT_THINGS = words("""
    way idea job bit lot lots kind kinds sort matter fun trouble care turn name color colour
    goodness luck sake course fact mess rest help shame deal reason chance hurry sense attention
""")
MASS_NOUNS = words("""
    milk juice water coffee tea soup cereal oatmeal cheese butter bread toast sugar salt pepper jam
    jelly rice macaroni spaghetti meat bacon food fruit corn celery lettuce cream yogurt yoghurt
    pudding applesauce sauce popcorn gum lunch breakfast dinner supper sand dirt mud grass
    snow rain ice hay wood clay dough playdough paint glue paste soap powder medicine money music
    hair stuff furniture laundry mail garbage trash gas gasoline smoke
""")
PLURALS = words("people children men women feet teeth mice geese cattle police dice")
EITHER_NUMBER = words("sheep fish deer reindeer moose goldfish")
# In "can you do it?", "it" is an action unless one of these was just named.
TASKS = words("puzzle trick dance somersault game song exercise lesson homework")

COLOURS = words("red blue green yellow orange purple pink brown black white gray grey")
# Adjectives that taggers often take for nouns, verbs or adverbs.
ADJECTIVES = (COLOURS - {"orange"}) | words("""
    big small tiny teeny large huge tall short long fat thin new old young good bad nice
    funny silly dirty wet soft heavy bigger biggest smaller smallest wrong different
    favorite favourite broken striped spotted
""")
# These are adjectives before a noun, and whatever they are tagged elsewhere.
ADJECTIVES_BEFORE_NOUNS = words("""
    orange round square hot cold high clean dry warm cool empty flat dark sweet pretty plain french
    rubber special sharp wild fresh fast slow great best poor giant magic smooth sour
    fancy sticky noisy fuzzy shiny wooden
""")
COMPOUNDS = with_plurals("""
    orange+juice orange+peel hot+dog hot+chocolate high+chair french+fry french+toast
    sweet+potato rubber+band
""")

_MEANINGS = {
    "creature": CREATURES,
    "person": PEOPLE,
    "thing": THINGS,
    "furniture": FURNITURE,
    "part": PARTS,
    "event": EVENTS | SOUNDS,
    "place": PLACES,
    "substance": MASS_NOUNS,
}
