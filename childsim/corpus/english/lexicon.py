"""Lists of English nouns and adjectives, by what they mean."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def is_animate(noun: str) -> bool:
    return noun in PEOPLE or noun in CREATURES or noun.endswith(ANIMATE_ENDINGS)


def with_plurals(text: str) -> frozenset[str]:
    """Each word and its regular plural. Spellings that aren't words do no harm."""
    return frozenset(
        form for word in text.split() for form in (word, word + "s", word + "es", word[:-1] + "ies")
    )


MALES = with_plurals("""
    boy man men guy fellow fella gentleman daddy dad dada papa father brother son uncle grandpa
    grandfather grandad granddad husband nephew king prince mister mr santa
""")
FEMALES = with_plurals("""
    girl woman women lady mommy mom momma mama mummy mum mother sister daughter aunt auntie grandma
    grandmother granny nana wife niece queen princess witch mrs ballerina waitress
""")
PEOPLE = MALES | FEMALES
PEOPLE |= with_plurals("""
    person people child children kid friend cousin neighbor neighbour teacher doctor nurse dentist
    farmer driver pilot sailor soldier pirate captain baker barber builder painter dancer singer
    player rider hunter worker keeper zookeeper conductor engineer astronaut firefighter officer
    cop chef waiter grocer butcher carpenter plumber mechanic magician acrobat indian chief robber
    babysitter sitter visitor stranger student twin parent grownup
""")
# These can be "it" as well as "he" or "she".
CREATURES = with_plurals("""
    baby doll dolly dollie teddy puppet robot clown snowman scarecrow monster ghost giant dragon
    elf fairy angel dwarf troll gnome unicorn animal creature pet alligator ant anteater antelope
    ape baboon badger bat bear beaver bee beetle bird birdie birdy bluejay buffalo bug bull bulldog
    bumblebee bunny butterfly calf camel canary cat caterpillar cheetah chick chicken chimp
    chimpanzee chipmunk colt cow coyote crab cricket crocodile crow cub deer dinosaur dog doggie
    doggy dolphin donkey dove dragonfly duck duckie duckling ducky eagle eel elephant fawn fish
    fishie fishy flamingo fly foal fox frog froggie froggy gerbil giraffe goat goose gorilla
    grasshopper hamster hawk hedgehog hen hippo hippopotamus horse horsie horsey horsy insect
    kangaroo kitten kitty kittycat koala ladybug lamb lambie leopard lion lizard llama lobster mole
    monkey moose mosquito moth mouse mousie mule octopus ostrich otter owl ox panda parakeet parrot
    peacock pelican penguin pig pigeon piggie piggy piglet pony poodle porcupine possum pup puppy
    pussy pussycat rabbit raccoon rat reindeer rhino rhinoceros robin rooster seagull seal shark
    sheep skunk snail snake sparrow spider squirrel swan tadpole tiger toad tortoise turkey turtle
    walrus wasp weasel whale wolf woodpecker worm zebra
""")
# "mailman", "cowboy", "goldfish"
ANIMATE_ENDINGS = ("man", "boy", "girl", "lady", "fish", "bird", "bear", "bug")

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
    pudding applesauce sauce tapioca popcorn gum lunch breakfast dinner supper sand dirt mud grass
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
    swiss rubber brief special sharp wild fresh fast slow great best poor giant magic smooth sour
    fancy sticky noisy fuzzy shiny wooden
""")
COMPOUNDS = with_plurals("""
    orange+juice orange+peel hot+dog hot+chocolate high+chair french+fry french+toast swiss+cheese
    sweet+potato rubber+band brief+case
""")
