"""The part that a common English word plays in a clause, looked up from its code.

Roles are finer than the kinds that an archive stores, and can change without tokenising anything again. They are
hints: a word has one role however it is used, and any word that is not listed, in any language, is a noun.
"""

from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from bot.chain.index import Codes, kinds_of
from bot.text.kinds import BOUNDARIES, CONTENT_WORDS, KIND_MASK, WHOLE_WORDS, Kind, word_kind
from bot.text.tokens import code_of

Roles = NDArray[np.uint8]


class Role(IntEnum):
    """The parts that a word can play in a clause."""

    EDGE = auto()  # of the sentence
    COMMA = auto()
    MARK = auto()
    INTERJECTION = auto()
    AND = auto()
    BUT = auto()
    IF = auto()
    WH = auto()
    THAT = auto()
    SUBJECT = auto()
    PRONOUN = auto()  # may be a subject or an object
    OBJECT = auto()
    DEMONSTRATIVE = auto()  # may be a pronoun or a determiner
    SUBJECT_VERB = auto()
    BE = auto()
    HAVE = auto()
    MODAL = auto()
    THINK = auto()  # a verb that a whole clause may follow
    VERB = auto()
    PARTICIPLE = auto()
    GERUND = auto()
    TO = auto()
    PREPOSITION = auto()
    PARTICLE = auto()
    ADVERB = auto()
    DETERMINER = auto()
    ADJECTIVE = auto()
    NOUN = auto()


_WORDS = {
    Role.INTERJECTION: """ah aha aw btw bye cheers dude eh ha haha hahaha heh hehe hello hey hi hm hmm hmmm huh idk
        imo imho k lmao lol nah nope oh ok okay omg oops please pls plz rofl sorry tbh thanks thx ty ugh uh um well
        wow wtf ya yay yea yeah yep yes yo yup anyway anyways""",
    Role.AND: "and or nor",
    Role.BUT: "but so then otherwise however though tho",
    Role.IF: "if when because unless while although since until till once whenever whether cause cuz coz as",
    Role.WH: "what which who where why how whatever whose",
    Role.THAT: "that",
    Role.SUBJECT: "i he she we they",
    Role.PRONOUN: """you u it there someone anyone everyone somebody anybody everybody nobody something anything
        everything nothing""",
    Role.OBJECT: "me him us them myself yourself himself herself itself themselves",
    Role.DEMONSTRATIVE: "this these those some any each her",
    Role.SUBJECT_VERB: """i'm i've i'll i'd you're you've you'll you'd he's she's it's it'll it'd we're we've we'll
        we'd they're they've they'll they'd that's there's here's what's who's where's how's let's he'll she'll he'd
        that'll im ive youre theyre thats theres whats lets its""",
    Role.BE: "am is are was were isn't aren't wasn't weren't ain't isnt arent wasnt aint",
    Role.HAVE: "have has had hasn't haven't hadn't havent hasnt",
    Role.MODAL: """do does did can could will would shall should may might must cannot don't doesn't didn't can't
        couldn't won't wouldn't shouldn't dont doesnt didnt cant couldnt wont wouldnt shouldnt""",
    Role.THINK: """think thinks thought know knows knew guess hope hopes believe say says said mean means meant wish
        suppose assume bet heard wonder wondering realize realise remember suspect reckon swear doubt""",
    Role.VERB: """be get gets got go goes went make makes made take takes took come comes came see sees saw want wants
        need needs use uses try tries look looks give gives gave find finds tell tells told ask asks seem seems feel
        feels felt leave leaves left put puts keep keeps kept let begin began help helps show shows hear play plays run
        runs ran move live lives bring brings brought happen happens write writes wrote sit sat stand lose loses lost
        pay pays paid meet met learn understand watch follow stop stops create creates speak read allow allows add adds
        spend spent grow open opens walk win wins won love loves buy buys bought wait die dies send sends sent expect
        stay fall fell kill kills sell sells sold eat eats ate drink sleep hate hates likes talk start starts work
        works become becomes became forget forgot choose explain agree enjoy prefer remove install check change turn
        hold holds sounds gonna wanna gotta broke wear cook throw threw exist exists depends requires thank found
        set fix build built call join pick pull push save receive provide provides require include includes continue
        decide consider recommend suggest appreciate avoid accept enable delete fail fails appear appears contains
        belong care listen teach catch break breaks sucks drive""",
    Role.PARTICIPLE: "been done gone seen taken given known written broken gotten eaten used supposed able",
    Role.TO: "to",
    Role.PREPOSITION: """of in on at for with from by about into onto over under than without through between against
        during via like after before across behind near per within towards""",
    Role.PARTICLE: "up down out off back away around here now today tomorrow yesterday tonight again too yet anymore",
    Role.ADVERB: """not just also really very still only even never always already actually probably maybe pretty
        quite ever usually simply basically definitely totally literally honestly currently finally almost kinda
        exactly often sometimes rather""",
    Role.DETERMINER: "a an the my your ur his our their every another no",
    Role.ADJECTIVE: """good bad new old big small great little other same different best better worse worst first last
        next many much more most less few all nice cool real sure right wrong easy hard long high low whole own free
        full possible happy weird funny huge stupid crazy important interesting ready fine true awesome amazing""",
}
# Everyday things that can be pictured or felt. One of them in a sentence about something else is most of a joke.
# Nothing sexual or violent is listed, nor are children: a word here is one that the bot will go out of its way to say.
VIVID_WORDS = """
    wife husband girlfriend boyfriend mom mum mother dad father grandma grandpa grandmother granny sister brother
    parents family uncle aunt boss neighbor neighbour neighbors landlord teacher doctor dentist lawyer police cops
    king queen president god jesus devil satan santa ninja wizard alien aliens robot robots ghost zombie zombies
    vampire clown noob noobs nerd nerds geek army mafia government humans humanity enemy enemies friends hero cat
    cats kitten dog dogs puppy horse cow cows pig pigs sheep goat chicken chickens duck ducks goose bird birds fish
    shark whale whales monkey monkeys bears lion tiger rat rats frog snake lizard dragon dragons unicorn spider
    penguin elephant squirrel rabbit dinosaur monster beast animal animals pizza beer beers vodka whiskey rum coffee
    tea milk cheese bacon egg eggs bread toast cake pie cookie cookies candy chocolate soup sandwich burger taco
    tacos steak potato potatoes banana bananas butter sauce popcorn noodles food breakfast lunch dinner snack snacks
    salad rice ramen juice meat brain brains nose mouth teeth hair beard finger fingers leg legs feet butt ass arse
    heart soul pants shirt socks shoes hat clothes pocket house bed kitchen bathroom toilet shower basement garage
    garden couch sofa fridge oven toaster microwave door roof car truck boat bike rocket plane lambo moon mars
    planet earth beach island mountain desert forest cave church prison jail hospital hell heaven grave fire hammer
    sword trash garbage poop shit crap fart magic treasure party wedding funeral birthday christmas holiday vacation
    gym taxes love loves hate hates dead death cry crying scream screaming laugh dance dancing sing singing hug
    marry married divorce eat eats eating ate drink drinking drunk sleep sleeping asleep nap dream dreams pray
    explode exploded destroy steal stole fight war smell smells smoke smoking panic regret betray worship sacrifice
    angry scared sad lonely hungry tired lazy bored ashamed proud jealous stupid dumb crazy insane evil beautiful
    cute rich delicious illegal cursed doomed sucks nightmare feelings stepdad cousin cousins roommate roommates
    coworker coworkers gf nan grandkids priest pope nun monk farmer plumber waiter chef cowboy knight prince
    princess witch goblin goblins troll trolls elf elves dwarf demon demons angel angels gods lord overlord
    overlords villain peasant peasants servant stranger strangers tourist tourists hippie hippies hipster wizards
    clowns cult therapist therapy kittens kitty puppies hamster pony donkey llama camel goats geese pigeon pigeons
    parrot owl eagle crow seagull turtle crab crabs lobster shrimp squid octopus dolphin worm worms bee bees ant
    ants wolf wolves fox bunny panda gorilla ape apes weasel badger raccoon possum moose deer lizards frogs snakes
    spiders dinosaurs horses pasta spaghetti burrito nachos sushi curry fries sausage ham beef pork turkey tuna
    beans bean carrot carrots onion onions garlic tomato tomatoes mushroom mushrooms pickle pickles pineapple lemon
    orange peanuts nuts pancakes waffles donut donuts muffin biscuit biscuits cereal yogurt pudding cream sugar salt
    pepper honey jam mustard ketchup mayo gravy soda coke booze tequila champagne groceries meal dessert leftovers
    bbq cigar cigars cigarettes tobacco hangover eyes ears tongue throat stomach belly bones skull toes knee knees
    elbow thumb sweat tears moustache tattoo haircut trousers shorts jacket coat dress boots slippers pyjamas
    pajamas underwear costume helmet crown wig glasses wallpaper pillow blanket mattress chair carpet curtains
    closet attic shed fence lawn stairs ladder elevator bath bathtub soap towel laundry dishes dishwasher kettle
    freezer vacuum spoon bucket basket bottle candle brick bricks shovel tent umbrella balloon guitar piano drums
    trumpet toy toys lego dumpster coffin cars tractor train taxi bicycle yacht submarine helicopter spaceship
    ferrari castle palace mansion dungeon temple hotel restaurant pub casino circus zoo museum farm village jungle
    swamp river lake volcano sky sun galaxy rainbow snow storm tornado mud dirt grass tree trees flowers apocalypse
    religion rent mortgage salary homework exam diet retirement lottery ransom revenge conspiracy prophecy ritual
    miracle destiny dignity sanity ego karma childhood romance friendship happiness sadness anxiety madness
    stupidity greed shame despair glory wisdom chaos disaster bullshit nonsense drama gossip meme memes cried
    laughing laughed yell yelling shout whisper sang danced hugs bite lick chew swallow sniff sneeze cough puke
    vomit pee piss sweating bleeding starving drown drowning swim swimming climb crawl flying slap tickle cook
    cooking bake baking fried boiling melt burning drank slept woke dreaming praying begging beg confess summon
    haunt haunted arrested fired robbed stealing retire flirt hated loved grumpy nervous paranoid terrified furious
    embarrassed offended miserable depressed sleepy sober homeless bald hairy smelly sticky greasy soggy spicy tasty
    fluffy shiny filthy gross creepy silly fancy handsome adorable majestic glorious holy sacred immortal magical
    invisible pathetic ridiculous"""

_SLOT_SHIFT = 12  # a slot for each value of a code's top 20 bits; one unlisted word in a thousand shares a slot
_VIVID_BIT = 0x80
_ROLE_OF_KIND = np.full(KIND_MASK + 1, Role.NOUN, dtype=np.uint8)
_ROLE_OF_KIND[[*BOUNDARIES, Kind.STOP, Kind.QUESTION]] = Role.EDGE
_ROLE_OF_KIND[[Kind.PAUSE, Kind.COLON]] = Role.COMMA
_ROLE_OF_KIND[[Kind.SYMBOL, Kind.OPEN, Kind.CLOSE]] = Role.MARK
_ROLE_OF_KIND[[Kind.EMOJI, Kind.POSSESSIVE]] = Role.INTERJECTION, Role.DETERMINER
_ROLE_OF_KIND[[Kind.GERUND, Kind.PAST]] = Role.GERUND, Role.PARTICIPLE


def _fill_slots() -> NDArray[np.uint8]:
    def find_slots(words: str) -> list[int]:
        return [code_of(word, word_kind(word)) >> _SLOT_SHIFT for word in words.split()]

    slots = np.zeros(1 << (32 - _SLOT_SHIFT), dtype=np.uint8)
    for role, words in _WORDS.items():
        slots[find_slots(words)] = role
    slots[find_slots(VIVID_WORDS)] |= _VIVID_BIT
    return slots


_SLOTS = _fill_slots()


def find_roles(codes: Codes) -> Roles:
    """Look up the role of each token."""
    kinds = kinds_of(codes)
    listed = _SLOTS.take(codes >> _SLOT_SHIFT) & (_VIVID_BIT - 1)
    return np.where((listed > 0) & WHOLE_WORDS.mask(kinds), listed, _ROLE_OF_KIND.take(kinds))


def is_vivid(codes: Codes) -> NDArray[np.bool_]:
    """Tell for each token whether it names something that can be pictured or felt."""
    return (_SLOTS.take(codes >> _SLOT_SHIFT) >= _VIVID_BIT) & CONTENT_WORDS.mask(kinds_of(codes))


def any_of(*roles: Role) -> NDArray[np.bool_]:
    """Make a table that tells, when an array of roles indexes it, which are among these."""
    return np.isin(np.arange(len(Role) + 1), roles)


def group_roles(*groups: tuple[Role, ...]) -> NDArray[np.uint8]:
    """Make a table of the group that each role is in, counted from 1, or else 0."""
    table = np.zeros(len(Role) + 1, dtype=np.uint8)
    for number, group in enumerate(groups, 1):
        table[list(group)] = number
    return table
