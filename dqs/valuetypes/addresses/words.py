"""The words that give an address its shape, in lower case and without periods.

The kinds of street are those of USPS Publication 28, sorted by how often they are something else.
"""


def word_set(text: str) -> frozenset[str]:
    """Make a set of the words in a text."""
    return frozenset(text.split())


# Suffixes that are hardly ever in the name of a town, a building or a person.
SURE_SUFFIXES = word_set(
    """street str strt st avenue av ave aven avenu avn avnue road rd drive dr driv drv
    boulevard blvd boul boulv highway hwy hiway hway parkway pkwy parkwy pkway pky
    expressway expy expw expwy freeway fwy frwy turnpike tpke trnpk ln"""
)
# Suffixes that also end other names, as in Temple Terrace, Lincoln Place and Mary Lane.
NAMING_SUFFIXES = word_set(
    """circle cir circl crcl crcle court crt ct lane place pl terrace ter terr trail trl
    alley aly arcade bend bypass byp causeway cswy chase close concourse cove cv crescent cres
    crossing xing extension ext loop mews oval pass passage path pike plaza plz promenade row run
    skyway spur square sq trace trce trafficway walk way wy"""
)
# Suffixes too, but far more often a part of a name: the street's, a town's or a building's.
SCENERY = word_set(
    """beach bluff branch bridge brook canyon city club corner corners creek crest crossroads estate
    estates falls farm farms field fields ford forest fork garden gardens gate gateway glen green
    grove harbor haven heights hts hill hills hollow island junction knoll lake lakes landing
    meadow meadows mill mills mountain oaks park pines pk point pointe ranch ridge river shore
    shores spring springs summit valley view village vista woods"""
)
BUILDINGS = word_set(
    """academy apartments apts campus center centre church commons complex condominiums condos ctr
    hall hospital hotel house inn lodge lofts mall manor market school shopping station tower
    towers"""
)
DIRECTIONS = word_set(
    """n s e w ne nw se sw no so north south east west northeast northwest southeast southwest"""
)
# What follows one of these is the number of a part of a building, a box or a delivery route.
UNITS = word_set(
    """# apt apartment basement bld bldg building dept department fl flat floor flr level lobby lot
    office penthouse ph rear rm room space spc ste suit suite trlr unit"""
)
BOXES = word_set("box pobox pob po drawer lockbox pmb rr hc hcr psc cmr")
ADDRESSEES = word_set("attn att attention c/o % fao dba mr mrs ms miss prof")
CROSSINGS = word_set("& @ / and at near off between")
# `County Road 5` is named by its number, so `Road` is no suffix there.
ROAD_KEEPERS = word_set("co country county farm fm forest parish private ranch state township twp")
HIGHWAYS = word_set("highway hwy hiway hway")
ROUTES = word_set("route rte rt interstate")
# `St` is also Saint and `Dr` also Doctor, above all after one of these.
TITLES = word_set("st dr")
BEFORE_TITLES = word_set("mount mt port rev reverend sault the")
# The saints after whom towns and streets are named.
SAINTS = word_set(
    """albans albert andrew andrews ann anne ansgar anthony augustine bernard bonaventure
    catharines catherine charles clair claire clairsville cloud croix david davids edward elmo
    francis francisville gabriel george georges germain hedwig helen helena helens henry ignace
    ignatius jacob james joe john johns johnsbury johnsville joseph jude laurent lawrence leo leon
    leonard louis lucie luke marie maries marks martin martins martinville mary marys matthews
    meinrad michael michaels nicholas olaf paris patrick paul pauls pete peter peters petersburg
    regis robert rose simons stephen stephens thomas vincent xavier"""
)
# Other languages put the kind of street first, or join it to the name with one of the particles.
FOREIGN_OPENERS = word_set(
    "allée avda avenida calle carrer carrera chemin impasse piazza quai rua rue strada ulica viale"
)
PARTICLES = word_set("of de du des del della da do dos")
NUMBER_WORDS = word_set("one two three four five six seven eight nine ten")
NUMBER_ENDINGS = word_set("bis ter ½")
COUNTRIES = word_set("us usa united canada")
STATE_CODES = word_set(
    """al ak az ar ca co ct de dc fl ga hi id il in ia ks ky la me md ma mi mn ms mo mt ne nv nh nj
    nm ny nc nd oh ok or pa pr ri sc sd tn tx ut vt va wa wv wi wy ab bc mb nb nl ns on pe qc sk"""
)
STATE_NAMES = word_set(
    """alabama alaska arizona arkansas california colorado connecticut delaware florida georgia
    hawaii idaho illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts
    michigan minnesota mississippi missouri montana nebraska nevada newhampshire newjersey
    newmexico newyork northcarolina northdakota ohio oklahoma oregon pennsylvania rhodeisland
    southcarolina southdakota tennessee texas utah vermont virginia washington westvirginia
    wisconsin wyoming ala ariz calif colo conn fla ill mass mich minn okla tenn tex wash wis"""
)
