"""The open-class words that the wide edition adds to `word_lists`."""

from deduction.rich_english.word_lists import listed

ROLES = listed("""
    accomplice acquaintance acrobat activist actress actuary admiral adolescent adventurer advisor alchemist alien ally
    alumnus amateur ambassador anaesthetist ancestor anesthesiologist angel appraiser approver arbitrator archaeologist
    archer archivist assassin assessor associate astronaut astronomer atheist attacker attendant attendee attorney aunt
    babysitter backpacker bailiff bandit banker barbarian barber bard barista baron barrister bartender batsman batter
    beekeeper believer beneficiary bidder biologist bishop blacksmith blogger bodyguard bookkeeper botanist bowler boxer
    boyfriend bricklayer bride bridesmaid broadcaster broker brother buddy builder bully burglar businessman
    businesswoman butcher butler caller camper cardholder cardiologist caregiver carer carpenter carrier casualty
    caterer celebrity chairman chairperson champion chauffeur chemist chief civilian claimant classmate cleric climber
    clinician clown coder collaborator collector colonel columnist comedian commander commissioner committer companion
    competitor composer concierge conductor constable consumer contestant contributor coordinator corporal correspondent
    councillor councilor counsellor counselor cousin coward cowboy coworker craftsman creator creditor criminal critic
    curator custodian cyborg cyclist dad daughter dealer dean debtor decorator defendant defender delegate demon
    dependant dependent deputy dermatologist descendant detective diabetic dietitian diner diplomat dispatcher
    distributor druid drummer duchess duke dwarf ecologist economist educator elder elf emperor employer empress enemy
    entertainer entrepreneur examiner executive executor explorer exporter extrovert fairy fan father fellow fiance
    fighter filmmaker finalist firefighter fireman fisherman flatmate florist follower fool footballer foreigner foreman
    founder freelancer freshman gamer general genius gentleman geologist ghost giant girlfriend gnome goalie goalkeeper
    goblin god goddess golfer governor grandchild granddaughter grandfather grandma grandmother grandpa grandparent
    grandson grocer groom guarantor guardian guitarist guy gymnast hacker hairdresser headteacher healer heir heroine
    historian holder homeowner hostage hostess housekeeper husband hygienist illustrator imam immigrant importer infant
    influencer informant inmate inpatient installer insurer interpreter interviewer introvert intruder inventor
    investigator investor janitor jeweler jeweller jockey journalist juggler juror kid killer laborer labourer lady
    landlady learner lecturer legislator lender lessee liar licensee lieutenant lifeguard linguist listener locksmith
    lodger lord loser machinist mage magician magistrate maid manufacturer marine marketer master mathematician mayor
    mediator medic mercenary merchant mermaid midfielder midwife migrant miner minion minister model moderator mom
    monarch monk monster mother motorist mum murderer nanny narrator native navigator necromancer neighbor nephew
    neurologist newborn newcomer niece ninja noble notary novelist nun nutritionist occupant offender official ogre
    oncologist opponent optician optimist optometrist orc organiser organizer orphan outpatient paediatrician paladin
    paralegal paramedic participant pastor patron payee payer peasant pedestrian pediatrician pensioner performer
    pessimist philosopher photographer physician physicist physiotherapist pianist pilgrim pirate pitcher plaintiff
    planner playwright poet policeman policewoman policyholder politician pope porter postgraduate postman potter
    practitioner presenter president prince princess principal prisoner producer professional programmer prophet
    prosecutor protester provider psychiatrist psychologist publisher purchaser quarterback rabbi radiologist rancher
    ranger rapper realtor receptionist recipient recruiter refugee regulator relative reporter representative requester
    rescuer retailer rival robber rogue roofer rookie roommate ruler saint salesman salesperson samurai scammer scout
    sculptor secretary senator sender senior sergeant servant server shaman shareholder shepherd sheriff shopkeeper
    shopper sibling signatory sister skater skier slave smoker smuggler sniper sociologist solicitor son sophomore
    sorcerer spectator spokesperson sponsor spouse sprinter spy stakeholder statistician stepchild stepfather stepmother
    steward stranger streamer striker stylist substitute successor superhero supporter surfer surveyor survivor tailor
    taxpayer teammate teen teller terrorist therapist thief toddler trader trainer translator traveler treasurer troll
    trucker trustee twin umpire uncle undergraduate underwriter vampire vegan vegetarian vet veterinarian vicar victim
    viewer villager villain violinist vocalist waitress warden warlock warrior welder werewolf wholesaler widow widower
    wife winner witch wrestler youngster zombie
""")

CREATURES = listed("""
    acacia albatross alder alga alligator aloe alpaca amoeba anchovy anemone angiosperm annelid anteater antelope aphid
    arachnid armadillo ash aspen azalea baboon bacterium badger bamboo barnacle bass beagle beast beaver bedbug beech
    bilaterian biped birch bison bivalve blackbird bluebell boa boar bobcat bovine bramble breed budgie buffalo bull
    bulldog bumblebee bunny bush buttercup buzzard calf canine caribou carnation carp caterpillar catfish cedar
    centipede cephalopod cetacean chameleon cheetah chestnut chick chimp chimpanzee chinchilla chipmunk chordate
    chrysanthemum cicada clam clover cnidarian cobra cockatoo cockroach cod collie condor conifer coral cougar coyote
    crane crayfish cricket crocus crustacean cub cuckoo cuttlefish cypress daffodil dahlia daisy dandelion decomposer
    dingo dinosaur dove dragonfly duckling earthworm echinoderm eel elk elm equine eucalyptus eukaryote evergreen ewe
    falcon ferret finch fir firefly flamingo flea fly foal gastropod gazelle gecko genus geranium gerbil germ gibbon
    gnat goldfish gorilla grasshopper griffin gull guppy gymnosperm haddock halibut hamster hare hawthorn hazel heather
    hedgehog heron herring hibiscus hippo hippopotamus hog holly hominid honeybee hornet hound houseplant hummingbird
    husky hyacinth hybrid hydrangea hyena iguana insectivore iris ivy jackal jaguar jasmine jay jellyfish juniper
    kangaroo kelp kingfisher kiwi koala labrador ladybird ladybug lamb lark larva lavender leech legume lemur leopard
    lepidopteran lichen lilac lily llama lobster locust lotus louse lynx macaw mackerel maggot magnolia magpie mammoth
    manatee mangrove mantis maple mare marigold marsupial meerkat microbe microorganism midge millipede mink minnow mite
    mole mollusc mollusk mongoose monotreme moose mosquito mule mussel narwhal nematode nettle newt nightingale omnivore
    opossum orangutan orca orchid osprey ox oyster palm panda pansy panther parakeet parasite partridge pathogen peacock
    pelican peony perch perennial pest petunia pheasant phoenix phylum pigeon piglet pike pine piranha platypus
    pollinator poodle poplar poppy porcupine porpoise possum prawn primrose prokaryote protist protozoan puffin puma pup
    pupa python quadruped quail raccoon ram raptor rattlesnake raven redwood reed reindeer retriever rhino rhinoceros
    rhododendron rooster ruminant salamander sapling sardine scallop scavenger scorpion seabird seagull seahorse seaweed
    seedling serpent shellfish shrew shrimp skunk sloth slug songbird spaniel sponge spruce squid stallion starfish
    starling stingray stork succulent sunflower swallow swordfish sycamore tabby tadpole tarantula termite terrier
    tetrapod thistle thrush tick toadstool tortoise toucan trout truffle tulip tuna turkey ungulate unicorn urchin
    violet viper vole vulture wallaby walrus wasp weasel weevil wildflower willow wombat woodpecker wren yak yew
""")

THINGS = listed("""
    abbreviation abdomen ability absence abstract academy accent accessory accident accomplishment accusation ace ache
    achievement acquisition acquittal acre acronym act action activity actuator ad adaptation adapter adaptor addition
    additive adjective adjustment admission advance advantage adventure adverb advert advertisement aeroplane aerosol
    affair affidavit affiliate afternoon aftershock agency agenda aim airbag aircraft airfield airline airplane airport
    aisle algorithm alibi allegation allele allergen allergy alley alliance allowance alloy almond alphabet altar
    alternative alternator altitude ambition ambulance ambush amendment amenity amount amp amplifier amulet analogy
    analysis anchor anecdote angle animation ankle annex anniversary annotation announcement annuity anode anomaly
    answer anthem antibiotic antibody anticoagulant antidepressant antidote antigen antihistamine antique antler anvil
    apartment apology app apparatus appeal appearance appendix appetite appetizer appraisal apprenticeship approach
    approval approximation apricot apron aquarium aquifer arc arcade arch archipelago archive arena argument arm
    armchair armpit army aroma arrangement array arrest arrival arrow artefact artery artifact ashtray aspect assault
    assay assembly assertion assessment asset assignment association assumption asteroid atlas atmosphere atom
    attachment attack attempt attic attitude attraction attribute aubergine auction audience audit audition auditorium
    authorisation authority authorization autograph autopsy autumn avalanche avatar avenue average avocado awning axe
    axiom axis axle back backbone backlog backpack backyard bagel baguette bakery balcony bale ballad balloon ballot
    ballroom ban banana band bandage banknote banner bar barbecue barbell barcode bargain barge barn barricade barrier
    basement bassinet batch bath bathroom bathtub baton battle battlefield bay beach beacon bead beaker beam bean beard
    bearing beat bedroom bedtime beehive beep beet behavior behaviour belief belly bench benchmark bend berry bet
    beverage bias bib bid bike bikini billboard bin binary binder biography biopsy birth birthday birthmark biscuit bit
    bite blackberry blackboard bladder blanket blast blazer blend blender blessing blind blister blizzard blockage blog
    blossom blouse blow blueberry blueprint body bomb bond bone bonnet bookcase booklet bookmark bookshelf bookshop
    bookstore boost booster booth border bot bottleneck bottom boulder boulevard boundary bouquet bout boutique bow
    bowel bowl bra brace bracelet bracket brain brand breach break breakdown breaker breakfast breakthrough breast
    breath breeze brewery bribe brick briefcase briefing brigade broadcast brochure brooch brook broom brownie browser
    bruise brush bubble buckle bud buff buffer buffet bulldozer bullet bulletin bump bumper bun bunch bundle bungalow
    bunk bunker buoy burden bureau burger burglary burn burner burrito burrow bursary business buzzer bylaw bypass byte
    cab cabbage cache cafeteria cage calculator calendar calf callback calorie camcorder campaign campsite canal
    cancellation candle candy canister cannon canoe canopy canteen canvas canyon cap capability capacitor cape capillary
    capital capsule caption caravan carbohydrate cardigan career carousel carpet carriage carrot carton cartoon
    cartridge cashew casino casserole cassette cast catalog catalogue catalyst catastrophe catch category cathedral
    catheter cathode cauliflower cause cave cavern cavity ceiling celebration cellar cello cemetery census cent center
    centimeter centimetre centre centrifuge century cereal ceremony certification challenge chamber championship chance
    chandelier chant chapel chapter character characteristic chariot charity charm chart charter chase chat chatbot
    checkbook checkbox checklist checkout checkpoint checkup cheek chemical cheque cherry chest chestnut chickpea chili
    chilli chimney chin chisel choice choir chop chopstick chord chore chorus chromosome church cigar cigarette cinema
    circle circumstance circus cistern citation clamp clan clap clarinet clash classification classroom clause cleaver
    cliff climate clip clipboard cloak clone closet clot clothesline clove clue clutch coach coalition coast coaster
    coastline cockpit cocktail coconut cocoon coefficient coffin coincidence colander cold collaboration collar
    collection collision colon colony color colour column comb combination combo comeback comedy comet comic comma
    command comment commercial commission commit commitment commodity community commute comparison compartment compass
    competition compiler complication compliment composition compressor compromise concentration concept concern concert
    concession conclusion concussion condiment condition conditioner condo cone conference confession configuration
    confirmation conflict congress conjecture conjunction connector consequence consignment console consonant conspiracy
    constant constellation constitution constraint consulate consultancy consultation contact contest context continent
    continuation contradiction contribution controller convention conversation conversion conveyor conviction convoy
    cookbook cooker cookie cooldown cooler coop cooperative coordinate copyright cork cornea corner corporation corpse
    correction correlation corridor cosmetic cost costume cot couch cough countdown counter counterexample countertop
    county courgette courthouse courtroom courtyard cove crack cracker cradle cramp cranberry crane crash crater crayon
    crease credential credit creek crest crib crime crisis criterion critique croissant crossbar crossbow crossing
    crosswalk crossword crowbar crowd crown cruise crumb crust crutch crypt crystal cube cubicle cucumber cue cuff cult
    culture cupboard cupcake curb cure currency curriculum curry curse cursor curtain curve cushion custom cut cutlet
    cutoff cyclone cylinder cyst daemon dagger dam dance dart dataset date day daydream deal dealership death debate
    debit debugger debut decade decimal decision declaration decline decoration decrease decree deductible deduction
    deed default defeat defence defense deficiency deficit definition delay delegation deliverable delta demand demo
    demonstration den denial denominator density dent departure dependency deployment depot depth derby derivative
    descent description desert design desktop dessert destination destiny detail detector detention detour development
    deviation diagnosis diagram dial dialect dialog dialogue diameter diamond diaper diaphragm diary dictionary die diet
    difference differential digit dilemma dimension dimple diner dinner diode dip direction directive directory
    disability disadvantage disagreement disaster disc discharge disclaimer disclosure discovery discrepancy discussion
    dishwasher dismissal disorder dispenser dispute disruption dissertation distance distinction distraction
    distribution district disturbance ditch dive dividend division divisor divorce dock doctorate documentary doll
    dollar domain donation dongle donut doorbell doormat doorstep doorway dorm dormitory dosage dose dot doubt doughnut
    downgrade download downpour draft drain drama draw drawback drawing dream dress dresser dressing drift drill
    driveway drone drop drought drugstore drum drumstick dryer duct dumbbell dump dumpling dumpster dune dungeon
    duplicate dustbin duty duvet dynasty ear earbud earplug earring earthquake easel easement echo eclipse economy
    ecosystem edge edition editor editorial effect effort eggplant elbow election elective electrode electrolyte
    electron elixir ellipse embargo embassy emblem embryo emergency emission emoji emotion empire enclosure encoder
    encounter encyclopedia end endorsement endpoint enquiry enrollment enrolment enterprise entitlement entity envelope
    environment enzyme epidemic episode epoch equation era eraser errand eruption escalator escape espresso essay
    establishment estate estimate estuary euro evacuation evaluation evening eviction examination example excavator
    exception excerpt exchange excursion excuse exemption exercise exhaust exhibit exhibition expansion expectation
    expedition expenditure expense experiment explanation exploit explosion exponent export exposure expression
    extension extinguisher extract eye eyebrow eyelash eyelid fable facade face facility fact faction factor faculty fad
    failure family fang fantasy fare farmhouse fastener faucet fear feast feed feeling fellowship felony femur fender
    ferry festival fetus fiddle fig fight filament fillet filling film final finale finding finger fingernail
    fingerprint finish firearm fireplace firewall firework firm fist fitting fixture fjord flake flame flap flare flash
    flashcard flashlight flask flat flavor flavour flaw fleet flipper flock flood fluid flute flyer foetus fold follicle
    font foot footnote footpath footprint footstep force forearm forecast forehead forge fork forklift format formation
    formula fort fortnight fortress fortune forum fossil foul foundation fountain foyer fraction fracture fragment frame
    framework franchise freckle freeway freezer frequency friendship front frontier fryer function fund fundraiser
    funeral funnel furnace gadget galaxy gale gallery gallon gamble gang gap garment gasket gateway gathering gauge
    gazebo gear gearbox gem gene generation genome genre gesture geyser gig gigabyte giveaway glacier glance gland glass
    glider glimpse glitch globe glossary goalpost gorge government gown graduation graft grain gram granule grape
    grapefruit graph graphic grater grave graveyard greenhouse greeting grenade grid grievance grill grin grip grocery
    groove grove grudge guarantee guardrail guess guidebook guideline guild guitar gulf gum gun gust gutter gymnasium
    habit habitat hairbrush haircut hallway hamburger hammer hammock hamper hamstring hand handbag handbook handicap
    handkerchief handlebar handler handout handover handrail handset handshake hangar hanger hangover harbor hardship
    harmonica harness harp harvest hash hashtag hatch hatchet haven hazelnut head headache header heading headlight
    headline headphone headquarters headset heap hearing heart heartbeat hearth heatwave hectare hedge heel height heist
    helicopter hem hemisphere herd hernia heuristic hexagon hiccup hideout hierarchy highlight highway hike hinge hint
    hip hit hoax hobby hole hologram home homepage honeymoon hood hoodie hoof hoop hope horizon hormone hose hospice
    host hostel hostname hotline hotspot hour household hub hug hull hurricane husk hut hydrant hymn hyperlink hyphen
    hypothesis iceberg icon idea identifier identity igloo ignition illness illusion illustration image imitation impact
    implant implementation import impression improvement impulse impurity inbox incentive inch incision income increase
    incubator index indication indicator indictment inductor industry inequality infection inference influence
    infringement infusion ingredient inhaler inheritance inhibitor initiative injection injunction injury inlet inn
    inning innovation input inquiry inscription insert insight inspection installation installment instalment instance
    instinct institution instruction instrument insult intake integral integration intention interaction intercom
    interface internship interpreter interruption intersection interval intervention intestine introduction invasion
    invention inventory inverter investigation investment invitation ion irritant isotope iteration itinerary jack
    jackpot jail jaw jersey jet jewel jigsaw joint joke joker joule journey joystick judgement judgment jug jump jumper
    junction jungle jurisdiction jury kayak kennel kerb kernel keyboard keycard keypad keyword kick kickoff kidney kiln
    kilogram kilometer kilometre kind kindergarten kingdom kiosk kiss kit kite kiwi knee knob knot knuckle laboratory
    lace ladle lagoon landfill landing landline landmark landscape landslide language lantern lanyard lap laser latch
    latte laugh launch lawn lawsuit laxative layer layoff layout layover leaderboard leaflet league leap leash lecture
    ledge ledger leek leftover legacy legend lemma lemon length lens lentil lesion levy liability lie lien life lifeboat
    lift ligament lighter lighthouse limb lime limitation lineup lip lipid lipstick listing liter litre litter liver
    load loaf location locker locomotive lodge loft logbook login logo lollipop look lookup loop loophole lorry loss
    lottery lullaby lump lunch lung lyric mace machete macro magazine mailbox majority malfunction mall mammogram
    mandate mane mango manifest manifesto manor mansion manual manuscript marathon marble margin marina mark marker
    marketplace marriage marsh mascot mass massage mast masterpiece mat matchbox material matrix mattress maximum maze
    meadow measure measurement meatball mechanism median medication megabyte melody melon membrane memo memoir memorial
    memory merge merger metaphor meteor meteorite method metre metric metro microchip microphone microscope microwave
    middle migraine migration mile milestone milkshake mill milligram milliliter millilitre millimeter millimetre
    millisecond mine minimum ministry minority minute miracle miscarriage misconception misdemeanor misdemeanour missile
    mission mistake misunderstanding mitochondrion mitten mixer mixture moat mockup mode modem modification moisturiser
    moisturizer molar molecule moment monastery monsoon month monument mood moon mop moped morning mortgage mosaic
    mosque motel motherboard motion motive motorbike motorcycle motorway motto mound moustache mouth move movement mower
    muffin muffler mug multiple municipality mural murder muscle mushroom musical mustache mutation mutex mystery myth
    name nameplate namespace nap napkin nappy narrative nation navy nebula necessity neck necklace need needle
    negotiation neighborhood neighbourhood nerve net neuron neutron newsletter newspaper newsroom niche nickname night
    nightclub nightmare nightstand nipple noise nomination noodle norm nose nostril notebook notepad notification notion
    noun novel nozzle nucleus nugget nuisance numeral numerator nursery nut nutrient oar oasis oath objection objective
    obligation observation observatory obstacle occasion occupation occurrence offence offense offset ohm ointment olive
    omelet omelette omen omission onion opening opera operation operator opinion opportunity option orange orbit orchard
    orchestra ordeal ordinance organ organelle organisation organization origin original ornament ounce outage outbreak
    outburst outcome outfit outing outlier outline outlook outpost output oval ovary overdose overdraft overflow
    overhaul overlap override oversight overview oxide pacemaker pack packet pact pad paddle paddock padlock pain
    painkiller paintbrush painting pair palace palette pallet palm pamphlet pan pancake pancreas pandemic pane pantry
    papaya paper parachute parade paradox paragraph parallelogram parameter parliament parser particle partition
    partnership passage passcode passphrase pastime pastry pasture patent pathway patio pattern pause pavement pavilion
    paw pawn paycheck payday payload payoff payout payroll payslip pea peach peak peanut pear pearl pebble pecan pedal
    pedestal peel peg pellet pelvis pen pencil pendant pendulum peninsula penny pentagon penthouse pepper percentage
    perception performance perimeter period perk permission permutation personality perspective peso petal petition
    pharmacy phase phenomenon phobia photocopier photograph photon phrase piano pickaxe pickle pickup picnic pie piece
    pier pigment pile pill pillar pillow pimple pin pinch pineapple pint pipeline pipette pistachio pistol piston pit
    pitch pitcher pixel pizza place placebo placeholder placement placenta plague plain plank planner plantation plaque
    plateau platelet platter play playground playlist playoff plaything plaza plea pleasure pledge plot plough plow
    plugin plum plunger pocket pod podcast podium poem pointer pole poll pollutant polygon polymer polynomial polyp
    population popup porch pore portal portfolio portion portrait pose position possibility postcard poster posture pot
    potato pothole potion pouch pound practice prairie pram prayer precaution precedent predicate prediction preference
    prefix pregnancy premise premium preposition prerequisite presentation preservative press pretzel preview prime
    principle printout priority prism prison privilege probability probe procedure procession processor profession
    profit prognosis programme projection projector promise promotion prompt pronoun proof prop propeller property
    proportion proposal proposition prospect prostate protein protest protocol proton prototype proverb province
    provision proxy pub publication puck pudding puddle pulley pulse pumpkin punch puncture punishment puppet purpose
    purse pushchair puzzle pyramid quadrilateral qualification quality quantity quark quarry quarter query quest
    question questionnaire queue quilt quirk quota quotation quote race rack racket racquet radar radiator radish radius
    raffle raft raid rail railing railroad railway rainbow raincoat rainforest rainstorm raisin rake rally ramp ranch
    range ranking raspberry rate rating ratio rattle ravine ray razor reaction reactor reading reagent realm reason
    rebate rebellion reboot rebound recall receiver reception receptor recess recession recipe recital recommendation
    recording recovery rectangle reduction redundancy reef reference referendum referral refill refinery reflection
    reflex reform refrigerator refuge refusal regime regimen regiment register registration registry regression regret
    regulation rehearsal reimbursement rejection relapse relation relationship relic religion remainder remark remedy
    reminder remnant remote renewal renovation rental repair repayment replacement replica reply repo repository
    representation republic reputation requirement reserve reservoir residence residue resignation resistor resolution
    resort resource respirator response responsibility restaurant restriction restroom resume retina retreat retry
    return reunion revenue revision revolution revolver rhombus rhyme rhythm rib ribbon ribosome riddle ride ridge rifle
    right rim rind ringtone rink riot ripple rise ritual rivet roadblock roast robbery robe rocket rod role roll
    rollback rooftop rook roster rota rotation rotor round roundabout routine rover row rucksack rudder rug ruin rule
    ruler ruling rumor rumour run rune runway rupee sachet sack sacrifice saddle safe safeguard sail salad sale salon
    sanction sanctuary sandal sandbox sandwich satchel satellite sauce saucepan saucer sauna sausage saw saxophone
    scaffold scalp scalpel scam scan scandal scar scarecrow scarf scenario scene scent schema scheme scholarship scone
    scoop scooter scope scoreboard scrap scratch scream screening screenplay screenshot screw screwdriver script scroll
    sculpture sea seal seam search seashell season seatbelt second secret sector sedative segment seizure selection
    selfie semester semiconductor seminar senate sensation sentence sequel sequence series sermon serve serving set
    setback setting settlement setup sewer shack shadow shaft shard share shawl shed sheet shelter shin shirt shoe shore
    shortage shortcut shortlist shot shoulder shout shovel show shower showroom shred shrine shutdown shutter shuttle
    side sidebar sidewalk sieve sigh sight signpost silo simulation simulator sink sinus sip sitcom situation size skate
    skateboard skeleton sketch skewer ski skill skillet skirt skull sky skylight skyscraper slab sled sleeve sleigh
    slice slide sling slip slipper slipway slogan slope slot smartphone smartwatch smell smile smoothie snack snag
    snapshot sneaker sneeze snout snowboard snowflake society sock soda sofa solution solvent sort sound soundtrack soup
    souvenir spa spacecraft spaceship spade span spanner spark spatula speaker spear species specification specimen
    spectrum speech speed spell sphere spice spill spine spinner spiral splash spleen splint splinter split sponge spoon
    spore sport spot spotlight spout sprain spray spread spreadsheet spring sprinkler sprint sprout squad squash squat
    stable stack stadium stain stair staircase stairwell stake stalk stall stamp stance stand standard standpoint stanza
    staple stapler start starter startup stash statement statistic statue statute steak stem stereo stereotype steroid
    stethoscope stew stick sticker stimulus sting stipend stitch stock stocking stockpile stomach stool stop stopwatch
    storey story strain strand strap strategy straw strawberry streak stream streetlight strength stretch stretcher
    strike string strip stripe stroke stroller structure studio study stump stunt style subject submarine submission
    subnet subpoena subset subsidiary subsidy substance substitute substitution subsystem subtitle subtotal suburb
    subway success suffix suggestion suit suitcase suite sum summary summer summit summons sun sunbeam sunrise sunset
    supermarket supernova supper supplement supply surcharge surface surfboard surge surplus surprise survey suspension
    suspicion swab swamp swap swarm sweater sweatshirt sweet swimsuit swing switchboard syllable syllabus symbol
    symphony synagogue syndrome synonym syringe tab tablespoon tackle taco tactic takeaway takeoff takeover tale talent
    talk tanker tap tapestry target tariff tarp tart taste tattoo tavern taxi teacup teapot teaspoon technique telegram
    telephone telescope television temper temperature template temple tenancy tendency tender tendon tentacle term
    terminal terrace territory testimony text textbook textile texture theater theatre theft theorem theory therapy
    thermometer thermos thesaurus thesis thigh thorn thought thread threat threshold thrill throat throne throttle throw
    thumb thumbnail thunderstorm thyroid tiara tick tide tie tier tile till timeline timeout timesheet timestamp
    timetable tin tip tire tissue title toaster toe toenail toilet toll tomato tomb ton tone tongue tonne tonsil toolbar
    toolbox toolkit toothbrush top topic topping torch tornado torpedo torso tortilla total touchdown touchscreen tour
    tournament tourniquet towel towpath toxin trace tracker tract tractor trade trademark tradition tragedy trailer
    trait tram transaction transcript transfer transformation transformer transfusion transistor transition translation
    transmission transmitter transplant trap trapdoor trapezoid tray tread treadmill treasure treat treatment treaty
    trek tremor trench trend trial triangle tribe tribunal tribute trick tricycle trigger trilogy tripod trolley
    trombone troop trophy trough truce trumpet trunk trust tsunami tub tuba tube tumor tumour tune tuner tuple turbine
    turn turnip turnstile turret tusk tutorial tuxedo tweet twig twist type typewriter typhoon typo tyre ukulele ulcer
    ultrasound umbrella underpass undertaking union universe university upload uprising urge urn username utensil uterus
    utility vacancy vacation vaccination vaccine vacuum valley valuation value variable variant variation vase vector
    veil vein velocity vent ventilator venture venue verb verdict verse version vertebra vertex vessel vest vial
    vibration victory view viewpoint vigil villa vineyard violation violin virtue vision visit vitamin voice voicemail
    volcano volt voltage volume vote vow vowel voyage vulnerability waffle wage wagon waist waistcoat waiver walk
    walkway wallet wallpaper walnut wand war ward wardrobe warrant wart washbasin washcloth washer waterfall watermelon
    waterway watt wave wavelength way weakness web webcam webinar webpage wedding wedge week weekday weekend weight well
    wetland wetsuit wharf wheelbarrow wheelchair whip whisk whisker whisper whistle whiteboard wicket widget width wig
    wildfire win winch windmill windowsill windscreen windshield winter wiper wish wishlist withdrawal wok womb word
    workaround workbench workbook workday workflow workload workout workplace worksheet workshop workspace workstation
    world worry wound wrap wrapper wreath wreck wrench wrinkle wrist wristband xylophone yacht yam yawn year yield yolk
    zip zipper zoo zucchini
""")

STUFF = listed("""
    acceleration accommodation accounting accuracy acetaminophen acetone acne adrenaline advertising agriculture aid
    algebra aluminium aluminum ammo ammonia ammunition anaemia anaesthesia anatomy anemia anesthesia anger anthropology
    anxiety archaeology archery architecture argon arithmetic armor armour arsenic art arthritis asbestos ash asparagus
    asphalt aspirin assistance asthma astronomy asylum athletics attendance audio auditing authentication autism
    automation availability bacon badminton bail baking ballet bandwidth banking bankruptcy barley basalt baseball basil
    basketball batter beauty beef beer benzene billing bingo biology blame bleach bleeding boredom botany bowling boxing
    brandy brass broadband broccoli bronchitis bronze broth budgeting butane caffeine calcium calculus camping cancer
    candy cannabis capacity capital caramel carbon cardboard cargo cartilage catering caution celery cement cereal chalk
    champagne chaos charcoal cheddar chemistry chemotherapy chess chicken chickenpox childcare chloride chlorine
    chlorophyll chocolate cholera cholesterol chromium cider cilantro cinnamon citizenship cleaning climbing cloth
    clothing cobalt cocoa code collateral combat combustion comfort commerce communication compensation compliance
    compost computing concrete condensation conductivity confidence confusion constipation construction contamination
    content cooking coolant cooling cooperation coriander corn corrosion corruption counseling counselling courage
    coursework couscous coverage covid cream creativity cricket cumin curiosity custard custody cutlery cycling dairy
    dancing danger darkness daylight debris dehydration dementia democracy denim deodorant depreciation depression
    detergent dew diabetes dialysis diarrhea diarrhoea diesel digestion dill dioxide dirt discipline discrimination
    diversity diving dizziness documentation dopamine dough downtime drainage drama driving dye dyslexia ecology
    economics eczema education efficiency eligibility empathy employment encryption engineering entertainment enthusiasm
    entropy envy epilepsy equality equity erosion estrogen ethanol ethics evaporation evidence evolution excitement
    exercise expertise fabric faith fame farming fat fatigue fear fencing fermentation fertiliser fertilizer fiber fibre
    fiction firmware fish fishing fitness fleece flesh flu fluoride fluorine foam fog foil footage football footwear
    fraud freedom freight friction frost fructose fruit fun funding furniture gambling gaming garbage gardening garlic
    gasoline gelatin genetics geography geology geometry gin ginger glucose glue golf gossip grammar granite granola
    graphite gratitude gravel gravity gravy grease grief growth guidance guilt gymnastics haemoglobin hail ham happiness
    harassment hardware harm hate hay health healthcare heartburn heating helium hemoglobin hepatitis hiking history
    hockey homework honesty hope housework housing humidity hummus humor humour hunger hunting hydrogen hygiene
    hypertension ibuprofen icing identification immigration immunity independence indigestion inertia inflammation
    inflation influenza infrastructure insomnia insulation insulin intelligence interest internet iodine ironing
    irrigation jam jazz jealousy jelly jewellery jewelry jogging journalism joy judo justice kale karate kerosene
    ketchup kindness knitting knowledge lactose lamb land lard latency latex laundry lava lead leadership legislation
    leisure lemonade lending lettuce leukaemia leukemia liberty light lighting lightning limestone linen linguistics
    liquidity liquor literature lithium litigation litter livestock logic logistics loneliness loot lotion love loyalty
    lubricant luck lumber macaroni machinery magic magma magnesium magnetism maize makeup malaria malware mana
    management manufacturing manure marble margarine marketing marmalade marrow math mathematics maths matter mayonnaise
    measles medication meditation memory meningitis merchandise mercury metabolism metadata metal methane methanol mince
    mining mint mist moisture mold momentum monitoring monoxide morphine mortar motivation mould mozzarella mucus mud
    mumps mustard mutton nature nausea nectar negligence neon netball news nickel nicotine nitrate nitrogen noise
    nursing nutmeg nutrition nylon oatmeal obesity oestrogen onboarding oregano osteoporosis overtime ownership
    oxidation ozone packaging pain paint paperwork paprika paracetamol parmesan parole parsley pasta patience pay peace
    penicillin pepper perfume peroxide pesticide pesto petrol petroleum philosophy phosphorus photography photosynthesis
    physics physiotherapy pilates planning plasma plaster platinum plumbing plutonium plywood pneumonia poetry poison
    poker polio politics pollen pollution polyester popcorn porcelain pork porridge postage potassium pottery poultry
    poverty powder practice praise preparation pricing pride privacy probation procurement produce production
    productivity programming progress propane protein psoriasis psychology publicity quarantine quartz quinoa rabies
    radiation radon reading recruitment recycling rehabilitation reliability research residency resin resistance respect
    respiration rest retail revenue robotics rosemary rowing rubbish rugby rum running rust rye sadness saffron sailing
    salami saliva salsa sandstone sap sauce science screening seafood seasoning sepsis serotonin sesame sewage sewing
    shame shampoo shopping sightseeing silence silicon singing skating skiing skin slate sleep sleet slime smog smoking
    snooker soap soccer sociology soda sodium soot sound soup soy spaghetti spam spelling spending spinach stability
    stamina starch stationery statistics stealth stock straw strength stress sulfate sulfur sulphur sunscreen sunshine
    supervision surfing sushi sweat swelling swimming sympathy syrup tape tar taxation teamwork technology tennis
    tension terrain terrorism testing testosterone tetanus therapy thirst thunder thyme timber tin titanium toast
    tobacco tofu toothpaste torque tourism trash trauma travel trigonometry trust truth tuberculosis tuition tuna
    tungsten turkey turmeric underwear unemployment uptime uranium urine validation vandalism vanilla vapor vapour
    varnish veal vegetation velvet venison venom ventilation verification vinegar vinyl violence visibility vocabulary
    vodka volleyball vomiting walking warfarin warmth wax wealth weather welfare whiskey whisky wifi wildlife wine
    wiring wisdom wrestling writing yarn yeast yoga yoghurt yogurt youth zinc zoology
""")

ADJECTIVES = listed("""
    abandoned abrasive abrupt absolute absorbent abstract absurd abundant abusive academic acceptable accepted
    accessible accidental accomplished accountable accredited accurate acoustic acrylic activated actual acute adaptable
    adaptive addicted addictive additional adept adequate adhesive adjacent adjustable administrative admirable
    admissible adolescent adopted adult advanced adventurous adverse aerial aerobic affable affected affectionate
    affluent affordable african aged agile agitated agreeable agricultural airborne airtight airy alcoholic alert
    algebraic alien aligned alkaline allergic aloof alphabetical alphanumeric alpine alternative amateur amber ambient
    ambiguous ambitious american amiable amphibious ample amused amusing anaemic analog analytical angular animated
    annoyed annoying anonymous antique antisocial apathetic apparent appealing applicable appreciative apprehensive
    appropriate approved approximate arbitrary archived arctic arid armed armored armoured aromatic arrogant articulate
    artificial artistic ashamed asian assertive assigned associative asthmatic astute asymmetric asymptomatic
    asynchronous athletic atmospheric atomic attached attentive attractive atypical audible australian austrian
    authentic authenticated authorised authorized automated autonomous auxiliary average avid aware awesome awkward
    backward bacterial baggy baked balanced bankrupt banned bare barefoot barren bashful bearded beige belgian beloved
    beneficial benevolent benign bent biased bilateral bilingual billable binary binding biodegradable biological
    bipedal bizarre bland bleak blessed bloated blocked blond blonde bloody blunt blurry boastful boiled boiling
    boisterous bold bony booked boolean bored bossy botanical bouncy bound bounded brazilian breakable breathless breezy
    brief brilliant brisk british bronze bruised brutal bubbly buggy bulky bumpy buoyant burly burnt bushy buttery
    cached calibrated callous canadian canceled cancelled cancerous candid canine canned capable captive carbonated
    cardiac carefree careless carnivorous casual catastrophic catholic causal caustic cautious celestial cellular
    central ceramic certified challenging chaotic charged charismatic charitable chatty cheeky cheesy chemical chewy
    chief childish chilled chilly chinese chipped chopped christian chronic chubby chunky circular civic civil civilian
    clammy classic classical classified clinical clogged clueless clumsy cluttered coarse coastal coated cognitive
    coherent collaborative collective colonial colored colorful colorless coloured colourful colourless combustible
    comfortable comic commercial committed communal commutative compact comparable compassionate compatible competent
    competitive compiled complacent complementary completed compliant complicated complimentary comprehensive compressed
    compulsory concave conceited concentrated concerned concise concrete concurrent conditional confident configured
    confirmed conflicting confused confusing congenital congested congruent conical connected conscientious conscious
    consecutive conservative considerable considerate consistent conspicuous constant constitutional constructive
    contaminated contemporary content continental continuous contractual contradictory controlled controversial
    convenient conventional convergent convex convicted convincing cooked cooperative coprime cordial cordless corporate
    corroded corrosive corrupt corrupted cosmetic cosmic costly cosy countable counterfeit courageous courteous covered
    covert cowardly cozy cracked crafty cramped cranky crazy creamy creative credible creditworthy creepy criminal
    crimson crisp crispy crooked crucial crude crumbly crunchy crushed crusty crystalline cubic cuddly culinary cultural
    cumulative cunning curable curly cursed curved custom customary cyan cyclic cylindrical cynical daily dainty damaged
    danish dazzling deadly deaf dear decaffeinated deceased deceitful decent deceptive deciduous decimal decisive
    decorative dedicated deductible defensive deferred defiant deficient defined definite deformed degraded dehydrated
    delayed deleted deliberate delicious delighted delightful delinquent delivered deluxe demanding democratic dental
    dented dependable dependent depleted deprecated depressed descriptive deserted designated desirable desperate
    destructive detachable detached detailed detectable determined deterministic devious devoted devout diabetic
    diagnostic diagonal different differentiable digestible dignified diligent dilute dim diplomatic dire direct
    disabled disappointed disappointing disastrous disciplined disconnected discontinued discounted discreet discrete
    discretionary diseased disgusting dishonest disjoint disloyal dismal disobedient disorganized disposable disputed
    disqualified disrespectful disruptive dissatisfied distant distinct distinctive distinguished distracted distressed
    distributed diurnal divergent diverse divine divisible divorced docile documented domesticated dominant dormant
    double doubtful drab dramatic drastic dreadful dreamy dreary dried drowsy drunk dual dubious ductile dumb duplicate
    durable dusty dutch dutiful dynamic earnest eastern eccentric ecological economic economical ecstatic editable
    educated educational eerie effective efficient egyptian elaborate elastic elated elected elective electoral
    electromagnetic electronic elegant elementary elevated elite elliptical eloquent elusive embarrassed embedded
    eminent emotional empathetic empirical employed enabled enchanted enclosed encrypted endangered endemic endless
    energetic enforceable engaged english enjoyable enormous enrolled entertaining enthusiastic entire entitled envious
    environmental epic equilateral equipped equitable equivalent erratic erroneous essential established eternal ethical
    ethnic european evasive evergreen everyday evident evil exact exceptional excess excessive excited excluded
    exclusive executable executive exhausted exhausting existing exotic expected expedited experienced experimental
    expert expired explicit explosive exponential exposed expressive exquisite extended extensive exterior extinct extra
    extraordinary extravagant extreme extroverted fabulous facial factual faded failed faithful familiar fancy fantastic
    fascinating fashionable fatal fatigued fatty favorable favorite favourable favourite fearful fearless feasible
    feathered federal feeble female feminine feral fermented ferocious ferrous fertile festive feverish fibrous fickle
    fictional fiery filled filtered filthy financial finished finite finnish fireproof fiscal fishy fixed flagged flaky
    flashy flawed flawless fleshy flightless flimsy floating flooded floppy flowering fluent fluid fluorescent focused
    foggy foldable folded fond foolish forbidden forceful forensic forged forgetful forgiving forgotten former
    formidable fortified fortunate foul fractional fractured fragrant frail frank frantic fraudulent frayed freckled
    freelance freezing french fried frightened frightening frigid frivolous frosty frugal frustrated functional
    fundamental funded fungal furious furnished fussy futile future fuzzy gaseous gaunt generic genetic genial genuine
    geographic geological geometric german giant giddy gifted gigantic glad glamorous glazed global gloomy glorious
    glossy glowing gooey gorgeous graceful gracious gradual grainy grand granular graphic grassy grated grateful grave
    gravitational gray greasy greedy greek gregarious grilled grim grimy gritty gross grouchy grounded gruff grumpy
    guaranteed guarded gullible habitable habitual hairless hairy halal handicapped handmade handsome handwritten handy
    hardworking hardy harmonious harsh hasty hateful haughty haunted hazy healthful heartless hearty heated hectic hefty
    helpless herbal herbivorous hereditary heroic hesitant heterogeneous hexagonal hideous hilarious hilly hindu
    historic historical hoarse holy homeless homemade homesick homogeneous honorable honorary honourable hooked hopeful
    hopeless horizontal hormonal horned horrible hospitable hospitalized hostile hourly human humane humid humorous hurt
    hybrid hydrated hydraulic hygienic hyperactive hypertensive hypothetical hysterical iconic ideal idealistic
    identical ignorant illegible illicit illiterate illogical imaginative immaculate immature immediate immense imminent
    immobile immoral immortal immutable impaired impartial impassable impatient impending imperial impermeable
    impersonal implausible implicit impolite imported impossible impractical imprecise impressed impressive improbable
    improper improved impulsive impure inaccessible inaccurate inadequate inadmissible inanimate inappropriate
    inattentive inaudible incapable inclusive incoherent incoming incompatible incompetent incomplete inconclusive
    inconsiderate inconsistent inconvenient incorrect incredible incremental incurable indebted indecisive indefinite
    indexed indian indifferent indigenous indirect indispensable indoor industrial industrious inedible ineffective
    inefficient inelastic ineligible inept inert inevitable inexpensive inexperienced infamous infected infectious
    inferior infertile infested infinite inflamed inflatable inflated inflexible influential informal informative
    informed infrared infrequent ingenious inherent inherited initial injured inland innate inner innovative inoperable
    inorganic inquisitive insane insecure insensitive insightful insignificant insincere insolent insoluble insolvent
    inspected inspiring installed instant insufficient insulated insured intact intangible integral integrated
    intellectual intelligent intense intensive intentional interactive interested interim interior intermediate
    intermittent intimate intolerant intoxicated intravenous intricate intrinsic introductory introverted intrusive
    intuitive invasive inventive inverse inverted invertible invincible invisible invited involuntary involved ionic
    irate irish ironic irrational irregular irrelevant irresponsible irreversible irrevocable irritable irritated
    isolated isosceles italian itchy iterative jagged jammed japanese jealous jewish jittery jobless joint jolly jovial
    joyful judicial juicy jumpy justified juvenile keen kinetic knowledgeable korean kosher labeled labelled lame lanky
    latent lateral latin lavish lawful lax layered leafy leaky lean leased leathery left legendary legible legislative
    legitimate lengthy lenient lethal lethargic level liable liberal licensed lifeless lifelong lightweight likable
    likeable limited limp linear linguistic linked liquid listed listless lit literal literary literate lively livid
    loaded locked lofty logical lone lost lousy lovable loving lower lucid lucrative lukewarm lumpy lunar lush luxurious
    mad magenta magic magical magnificent majestic male malformed malicious malignant malleable malnourished manageable
    managerial manipulative manual marginal marine marital maritime marked maroon married marvellous masculine mashed
    masked massive matching material maternal mathematical matte maximal maximum meager meaningful meaningless
    measurable meaty mechanical medicinal medieval mediocre medium meek mellow melodic melted memorable menacing mental
    merciful merciless merged merry messy metabolic methodical meticulous metric mexican microbial microscopic mighty
    migratory military milky mindful miniature minimal minimum minor minty mischievous miserable misleading misplaced
    missing mistaken misty mixed mobile modest modified modular moldy molecular molten monetary monitored monotonic
    monotonous monstrous monthly moody moral motionless motivated motorized mouldy mountainous mounted movable
    multilingual multiple municipal murky muscular mushy musical muslim musty mutable mute muted mutual mysterious
    mythical naive naked nameless nasal nasty national naughty nauseous nautical naval navigable navy nearby neat
    necessary needy neglected negligent negligible negotiable nested net neural neurological neurotic neutral newborn
    nigerian nimble noble nomadic nominal noncompliant nonempty nonessential nonexistent nonfiction nonflammable
    nonlinear nonmetallic nonnegative nonprofit nonrefundable nonresident nonstandard nonstick nontoxic nontrivial
    nonverbal nonviolent nonzero northern norwegian nostalgic nosy notable notarized noticeable notorious novel noxious
    nuclear null numb numeric numerical nutritious nutty obedient objective obligatory oblivious oblong obnoxious
    obscene obscure observable observant obsessive obsolete obstinate obstructed obtuse obvious occasional occupational
    occupied oceanic odorless odourless offensive offshore oily olive ominous omnivorous ongoing onsite operational
    opposite oppressive optical optimal optimistic oral ordered orderly ordinary organised organized original ornamental
    ornate orphaned orthodox orthogonal outdated outdoor outer outgoing outrageous outspoken outstanding oval overcast
    overcooked overcrowded overdrawn overgrown overheated overloaded overpriced overripe overseas oversized overt
    overweight overwhelmed overworked packed padded paid painful painless painted paired parallel paralyzed paranoid
    parasitic parental parked partial passionate passive pasteurized patched patented paternal pathetic pathogenic
    patriotic patterned paused paved payable peaceful peculiar pedantic pediatric peeled penal pending penniless pensive
    perceptive perennial perfect perilous periodic peripheral permeable permissible permissive permitted perpendicular
    perpetual persistent persuasive pertinent pessimistic petite petty pharmaceutical philosophical photosynthetic
    physical pickled picky picturesque pious placid planar planned plastic plausible playable playful pleasant pleased
    plentiful pliable plump plural plush poetic pointed pointless pointy poised poisoned polar polish polished political
    polluted pompous populated populous porous portuguese posh possessive possible postal potable potent potential
    powdered powdery powered powerless practical pragmatic precarious precious precise predatory predictable preferred
    prehistoric prejudiced preliminary premature prepaid prepared prescribed preserved presidential pressurized
    prestigious pretentious prevalent preventable preventive previous priceless pricey prickly primary primitive
    principal principled printable printed prior pristine privileged proactive probable probationary problematic
    processed productive professional proficient profitable profound programmable progressive prohibited prolific
    prolonged prominent promising prompt prone proper proportional proprietary prospective prosperous protected
    protective proven provincial provisional prudent psychiatric psychic psychological published puffy pulmonary
    punctual pungent punishable punitive puny pushy puzzled quadratic quaint qualified qualitative quantitative
    quarantined quarrelsome quarterly queasy questionable queued quirky rabid racial radial radiant radical radioactive
    ragged rainy raised rancid random ranked rapid rash rational ravenous reachable reactive readable realistic rear
    reasonable rebellious receptive recessive rechargeable reciprocal reclusive recognized recommended recorded
    recoverable recreational rectangular recurrent recurring recursive recyclable recycled reddish redeemable reduced
    redundant refined reflective reflexive refreshing refrigerated refundable refurbished regal regional registered
    regulated regulatory reinforced rejected related relative relaxed relaxing relentless relevant relieved religious
    reluctant remarkable remorseful removable renal renewable renowned rented repaired repeatable repeated repetitive
    replaceable representative reproducible reproductive repulsive reputable required resentful reserved resident
    residential residual resilient resistant resolute resolved resourceful respectable respected respectful respiratory
    responsible responsive rested restless restricted restrictive retail retired retractable retroactive returnable
    reusable reversible reviewed revised revoked revolutionary rewarding rhythmic ridiculous righteous rigorous rival
    roasted robotic robust rocky roman romantic roomy rosy rotary rounded routine rowdy royal rubbery rugged ruined
    runny rural russian rustic ruthless sacred salaried saline salted sandy sane sanitary sarcastic satisfactory
    satisfied saturated savage savory savoury savvy scalable scalar scaly scarce scared scarlet scarred scary scattered
    scenic scented sceptical scheduled scholarly scientific scottish scratched scrawny scruffy sealed seamless
    searchable seasick seasonal seasoned seated secluded secondary secondhand secretive secular secured sedated
    sedentary sedimentary seedless seismic selected selective selfish selfless sensible sensory sentient sentimental
    separate septic sequential serene serial serrated settled sexual shabby shaded shady shaggy shaky shameful shameless
    shared sheer sheltered shielded shipped shocked shocking shoddy shrewd shrill shut sickly signed significant silky
    silly silver similar sincere sinful single singular sinister skeletal skeptical skilful skilled skillful skinny
    skittish slack sleek sleepless slender sliced slick slight slim slimy sloppy sluggish sly smelly smoked smoky smug
    snappy sneaky snobbish snug soaked soapy sober sociable social soggy soiled sold sole solemn solitary solvable
    solved solvent sombre soothing sophisticated sore sorry sorted soundproof southern sovereign spacious spanish
    sparkling sparse spatial specialized specific speckled spectacular speculative speechless speedy spherical spiky
    spinal spiny spiral spirited spiritual spiteful splendid spoiled spoken spongy sponsored spontaneous spooky sporadic
    sporty spotless spotted sprained square squeaky staffed stagnant stained stainless stamped standard starchy starving
    stateless static stationary statistical statutory steadfast stealthy steamed stern stiff stingy stinky stocky stoic
    stolen stony stored stormy stout straight straightforward strained stranded strategic stray streamlined strenuous
    stressed stressful stretchy striking stringent striped structural structured stubborn stuck studious stuffed stuffy
    stunned stunning stupid sturdy stylish subjective submerged submissive submitted subordinate subscribed subsequent
    subsidized substandard substantial subtle suburban succinct succulent sudden sufficient sugary sulky sullen superb
    superficial superior supernatural superstitious supervised supple supplementary supported supportive supreme
    surgical surly surplus surprised surprising susceptible suspended sustainable swampy sweaty swedish sweetened swift
    swiss swollen symbolic symmetric symmetrical sympathetic symptomatic synchronized synchronous synthetic systematic
    systemic tacit tactful tactical tactless tagged tainted talented talkative tan tangible tangled tangy tanned tardy
    tart tasteful tasteless tasty tattooed taut taxable teal tearful technical technological tedious teenage
    temperamental temporal tempting tenacious tender tense tentative tenured tepid terminal terminated terrestrial
    terrible terrific terrified territorial terse tested textual thai thankful theatrical theoretical therapeutic
    thermal thorny thorough thoughtful thoughtless threatened threatening thrifty thrilled thriving ticklish tidal
    timeless timely timid tinted tipsy tireless tiresome tiring toasted tolerable tolerant toothless topical torn total
    touchy tough traceable traditional tragic trained tranquil transferable transient transitive translucent trapped
    traumatic treacherous treatable treated tremendous trendy triangular tribal tricky triple triumphant trivial
    troubled troublesome trusted trusting trustworthy truthful tubular turbulent turkish turquoise twisted typical
    ubiquitous ultimate ultraviolet unacceptable unaccompanied unaffected unambiguous unanimous unanswered unapproved
    unarmed unassigned unattended unattractive unauthorised unauthorized unavailable unavoidable unaware unbalanced
    unbearable unbeaten unbiased unbounded unbreakable unbroken uncertain uncertified unchanged unchecked unclaimed
    unclean unclear uncomfortable uncommon unconditional unconfirmed unconscious unconstitutional uncontrolled
    unconventional uncooked uncooperative uncountable uncovered undamaged undecided undefeated undefined underage
    undercooked underground underpaid understaffed understandable underwater underweight undesirable undetected
    undisputed undocumented uneasy uneducated unemployed unencrypted unenforceable unequal unethical uneven unexpected
    unexplained unfair unfaithful unfamiliar unfavorable unfinished unfit unforeseen unfortunate unfriendly unfurnished
    ungrateful unguarded unharmed unhealthy unhelpful unidentified uniform unilateral unimportant uninhabited uninjured
    uninsured unintended unintentional uninterested unique united universal unjust unkempt unkind unknown unlabeled
    unlawful unleaded unlicensed unlikely unlimited unlisted unlit unloaded unlocked unlucky unmanned unmarked unmarried
    unmodified unnatural unnecessary unoccupied unofficial unopened unordered unpaid unpatched unpaved unplanned
    unpleasant unplugged unpopular unpredictable unprepared unproductive unprofessional unprofitable unprotected
    unproven unpublished unqualified unreachable unread unreadable unrealistic unreasonable unregistered unregulated
    unrelated unreliable unresolved unresponsive unrestricted unripe unruly unsalted unsatisfactory unsaturated unsaved
    unscheduled unsealed unsecured unselfish unsigned unskilled unsold unsolicited unsolved unsorted unsound unspecified
    unsteady unsuccessful unsuitable unsupervised unsupported unsure unsustainable unsweetened untested untidy untouched
    untrained untreated untrue untrusted untrustworthy unusable unused unvaccinated unverified unwanted unwashed
    unwelcome unwell unwilling unwise unworthy unwritten upbeat upcoming updated upgraded upper upright uptight upward
    urban usable used useless usual vaccinated vague vain valiant validated variable varied vascular vast vegetarian
    velvety vengeful ventilated verbal verbose verifiable verified versatile vertical vested veterinary viable vibrant
    vicious victorious vietnamese vigilant vigorous vile vindictive vintage violent violet viral virtual virtuous
    viscous visual vital vivacious vivid vocal vocational void volatile volcanic voluntary voracious vulgar walkable
    warlike warped wary washable washed wasteful watchful watertight watery wavy waxy wearable weary weatherproof webbed
    weekly weighted weightless weird welcome welsh western wheeled whimsical whole wholesale wholesome wicked widespread
    widowed wilful willful wilted wily winged wintry wired wiry wistful withdrawn withered witty wobbly wonderful wooded
    woody woolen woollen woolly wordy workable working worldly worn worried worthless worthwhile worthy woven wrapped
    wretched wrinkled writable written wrongful yearly yellowish youthful yummy zany zealous zesty
""")

TRANSITIVE = listed("""
    abandon abbreviate abolish abort abuse accelerate accommodate accompany accomplish accumulate accuse achieve
    acknowledge acquire acquit adapt add address adjust administer adopt adore advertise afford aid alert align allege
    allocate allow alter amaze ambush amend amplify amuse analyse analyze anchor anger annotate announce annoy
    anticipate append applaud apply appoint appraise appreciate approach approximate arm arrange arrest ask assault
    assemble assert assess assist assume assure attach attain attempt auction augment authenticate authorise authorize
    automate await back balance ban bandage bar baste bathe bear beat beg begin bend betray bill bind bite blame blanch
    blast bleach blend bless blow blur boil bolt bomb boost bore bother bottle bounce boycott braise breach breathe
    breed brew bribe brief broadcast broaden browse bruise brush buffer bully bump bundle burn burst bury bypass cache
    calculate calibrate calm cap capture carve cash cast categorize cease celebrate censor certify chair challenge
    champion characterize chart cheat cherish chew chill chop cite clamp clarify classify cleanse click clip clog clone
    clutch coach coat code combat combine comfort command commend commission commit communicate compare compensate
    compile complement complicate compliment compose comprehend compress comprise compromise compute concatenate conceal
    concede conclude condemn condense configure confine confiscate confront confuse congratulate connect conquer
    conserve consolidate constrain construct consult consume contaminate contest continue contract contradict contribute
    convert convey convict convince coordinate correct corrode corrupt counsel counter countersign crack craft crash
    crave credit criticise criticize crop crush cultivate curb cure curse customize cut dampen deactivate deal debate
    debit debug deceive decipher declare decline decode decommission decompress decorate decrease decrypt dedicate
    deduce deduct deepen defend defer define deflect deform defraud defrost defy degrade delay delegate delight demand
    demolish demonstrate demote denote deny depict deplete deport deposit deprecate deprive derive describe deserve
    design designate desire despise detach detain deter determine devalue develop devise devote devour diagnose dice
    dictate differentiate dig digest dilute dim diminish dip direct disable disappoint disarm disassemble disburse
    discard discharge discipline disclose disconnect discontinue discount discourage discover discuss disguise disinfect
    dislike dislocate dismantle dismiss disobey dispatch dispense disperse displace display disprove dispute disqualify
    disregard disrupt dissect dissolve distil distinguish distort distract distribute distrust disturb divert divide
    divorce dock document dodge dominate donate double doubt draft drag drain draw dread dress dribble drill drizzle
    drop drown dry dump duplicate dust dye ease educate eject elect elevate eliminate email embarrass embed embrace
    emphasize empower empty emulate enable enact encase enclose encode encounter encourage end endanger endorse endure
    enforce engage engrave enhance enlarge enlist enrich enrol enroll ensure entertain entitle enumerate envy equal
    equip eradicate erase erect erode escalate escape escort establish estimate evacuate evade evaluate evict examine
    excavate exchange excite exclude excrete excuse execute exempt exercise exert exhaust exhibit exit expand expect
    expedite expel experience explain exploit explore export expose express extend extinguish extract fabricate face
    facilitate factor fake falsify fascinate fasten favor favour fax feature fertilize fetch fight film filter finalize
    finance fine fire fit flatten flavour flee fling flip flood flush fly fold forbid force forecast foresee forfeit
    forge forget forgive fork form format formulate forward foster foul fracture frame free freeze frighten frustrate
    fry fuel fulfil fulfill fund furnish gain garnish gather gauge generate glaze glue govern grab grade grant grasp
    grate grease grill grind grip groom group guarantee guess guide hack halt halve hammer hamper hand hang harass
    harden harm harness harvest hash haul haunt head heal hear herd hide highlight hijack hinder hit hoard hoist honor
    honour hook house hug humiliate hurl hurt hydrate identify illuminate illustrate imagine imitate immerse immunize
    impair impede implant implement imply import impose impress imprison improve incorporate increase increment incubate
    incur indemnify indent index indicate indict induce infect infer inflate inflict influence inform infringe infuse
    ingest inhabit inhale inherit inhibit initialize initiate inject injure input insert inspire instantiate instruct
    insulate insult insure integrate intensify intercept interpret interrogate interrupt intersect interview intimidate
    introduce invade invalidate invent invert invest investigate invoice invoke involve iron irrigate irritate isolate
    itemize jam jeopardize judge juggle justify kick kidnap kill kiss knead knit knock label laminate land launch
    launder leak learn lease lend lengthen levy liberate license lick light limit line link liquidate list litter loan
    loathe locate lodge log loosen loot lower lubricate lure magnify mail mandate manipulate manufacture map marinate
    market marry mash mask massage master match maximize measure mediate melt memorize mend mention mentor message
    metabolize microwave migrate mimic mince mine minimize mirror misinterpret mislead misplace misread misspell mistake
    mistreat misunderstand misuse mitigate mix mock model moderate modify moisten mop mortgage motivate mould mount
    mourn move mow multiply murder mute nail name narrate narrow navigate negate neglect negotiate neutralize nominate
    normalize notarize notice nourish nudge nullify number nurse nurture oblige obscure observe obstruct obtain occupy
    offend offset oil omit oppose optimize orbit organise organize outgrow outlast outline outlive outnumber outperform
    output outrank outrun outsource outweigh overcharge overcome overcook overdraw overhaul overhear overload overlook
    overpay overpower override overrule oversee overtake overthrow overturn overwhelm overwrite owe oxidize pack package
    pad page pardon park parse partition paste pat patch patent patrol pause pave pawn peel penalize penetrate perceive
    permit persuade pet phone photocopy photograph pick pickle pierce pilot pin pinch ping pitch pity place plan plant
    please pledge plot plough pluck plug poach poison poke polish poll pollinate pollute pop populate portray pose
    position possess post postpone pour practice practise praise precede predict prefer preheat prepay present preserve
    pressure presume prevent preview price prick prioritize probe proclaim procure program prohibit project prolong
    promise promote prompt pronounce proofread propel propose prosecute protest prove provision provoke prune pump punch
    puncture punish purchase purge purify pursue put puzzle qualify quantify quarantine query question queue quit quote
    raid rake rank rate ratify ration reactivate realise realize reap rearrange reassign reassure rebook reboot rebuild
    recall recharge recite reclaim recognise recognize reconcile reconnect reconsider reconstruct recover recreate
    recruit rectify recycle redeem redesign redirect redo reduce refactor refer reference refill refinance refine reform
    refract refresh refrigerate refuel refund refurbish refuse refute regain regard register regret regulate rehearse
    reheat reimburse reinforce reinstall reinstate relax relay relieve reload relocate remedy remind remit remove rename
    render renounce renovate reopen reorder reorganize repaint repay repeal repeat repel rephrase replay replenish
    replicate represent reprimand reprint reproduce rerun reschedule rescind rescue research resell resemble resend
    resent reshape resist resize resolve respect restock restore restrain restrict restructure resubmit resume
    resuscitate retain retake retest rethink retract retrain retrieve retry reuse reveal reverse revert revise revive
    revoke reward rewind rewrite ridicule ring rinse rip risk roast rob rock roll rotate round route rub ruin rule rush
    sabotage sack sacrifice safeguard salute salvage sample sanction sand sanitize satisfy saturate saute save say scale
    scare scatter schedule scold scoop scorch score scramble scrap scrape scratch screen screw scrub scrutinize seal
    sear search season seat secrete secure sedate seek seize select sense sentence separate serialize service set settle
    sever sew shade shadow shake shape sharpen shatter shave shear shed shelter shield shift shock shoot shorten shove
    shred shrink shuffle shun shut sift signal silence simmer simplify simulate sing sink sip sketch skim slam slap
    slash slay slice slide slit slow smash smear smell smoke smuggle snap snatch sniff soak soften solder solicit solve
    soothe sort sound source sow span spare spawn specify spell spend spill spin splash split spoil sponsor spot sprain
    spray spread sprinkle square squash squeeze stab stabilize stack staff stage stain stalk stamp standardize staple
    startle state steal steam steer sterilize stick stimulate sting stir stitch stock straighten strain strap stream
    streamline strengthen stress stretch strike strip stroke structure stuff stun style subdue sublet subpoena subsidize
    substantiate substitute subtract suck sue suffer suggest suit sum summarise summarize summon supersede supplement
    suppress surpass surprise surrender surround survey survive suspect suspend sustain swallow swap sweep sweeten swing
    swipe switch symbolize sync synchronize synthesize tabulate tackle tag tailor tally tame tap tape target taste tax
    tear tease telephone tell tempt terminate terrify text thaw thicken threaten thrill throttle throw tick tickle tidy
    tie tighten tilt time tip toast toggle tolerate top topple torture toss tour tow trace trade trample transcribe
    transfer transform translate transmit transplant transport transpose trap traverse triage trick trim triple trouble
    troubleshoot truncate try tuck tug tune turn tutor tweak twist type unblock uncover undercut underestimate undergo
    underline undermine underpay understand undertake underwrite undo unfold unify uninstall unite unload unmount unpack
    unplug unscrew untie unveil unwrap unzip upgrade uphold upset urge utilize utter vacate vaccinate vacuum validate
    value vandalize vary vent ventilate vet veto violate visualize void wage waive wake walk warm warn warrant waste
    water wave wax weaken weave weigh welcome weld wet whip whisk widen wield wipe wire withdraw withhold withstand
    witness worry worship wound wrap wreck wring yank yield zip
""")

INTRANSITIVE = listed("""
    abstain accelerate accrue accumulate ache act adapt adhere adjourn adjust advance age agree aim align alternate
    apologise apologize appeal appear argue arise ascend aspire assemble associate attend awake backfire bake balance
    bargain bask bathe battle beg begin behave benefit bet bicker bid blaze bleat bleed blend blossom blow blush board
    boast boot bow brag brake branch break breed browse bubble buckle budge bulge burrow burst calm camp campaign
    capsize care cease celebrate change chant charge chat chatter cheat cheer chew chime chirp choke chuckle circulate
    clap clash click cling close clot coexist coincide collaborate collapse collide combine come comment commit
    communicate commute compile complain comply compromise concentrate concur condense confer confess conflict conform
    consent consist conspire continue contract contribute converge converse cook cool cooperate cope correlate
    correspond corrode cough crack crackle creak creep croak crouch crow cruise crumble curl curve cycle dangle dash
    daydream deal decay decide decline decompose decrease default deflate degrade depart depreciate descend despair
    deteriorate detonate develop deviate die diet differ diffuse dig dim diminish dine dip disagree disappear disapprove
    disconnect discriminate disembark disintegrate disperse dissent diverge divide dock doze drag drain dream dress
    drift drink drool droop drop drown dry duck dwell dwindle eat ebb echo elapse embark emerge emigrate end endure
    engage enlist enquire enrol enroll erode err erupt escalate escape evaporate evolve excel exercise exhale exist exit
    expand experiment extend fade faint falter fast feast feed ferment fidget fight finish fish fit fizz flap flare flee
    flicker flinch flirt flood flourish flower fluctuate flutter foam focus fold forage form fray fret frown function
    gallop gamble gasp gather gaze germinate gesture giggle glance glare gleam glide glisten glitter go gossip gravitate
    graze grieve grin groan growl grumble grunt gush haggle halt hang happen harden hatch head heal hesitate hike hinge
    hiss honk hoot hop hope hover howl huddle hurry hurt idle ignite immigrate implode improve increase indulge inflate
    inhale innovate inquire insist intensify interact interfere intersect intervene intrude invest itch iterate jam jog
    joke kneel knock lag lapse last lean leap learn leave lecture lie limp linger load lobby loiter look loom loop lose
    lurk malfunction march marry matter mature meddle meditate meet meow merge mingle misbehave misfire moan moo moult
    mourn multiply mumble murmur mutate mutter nap navigate negotiate nest nibble nod occur ooze opt orbit originate
    oscillate overeat overflow overlap overreact oversleep oxidize pace paddle panic pant participate pause pay peak
    peck pedal peek peer perch perform perish persevere persist perspire pivot plead plummet plunge point pop pose
    pounce pour practice practise pray preach precipitate preside pretend prevail prey proceed procrastinate profit
    progress proliferate prosper protest protrude prowl pulse quack quarrel queue quit quiver race radiate rain rally
    range rattle react reappear rebel reboot rebound recede recharge recline recoil reconnect recover recur refer
    reflect refrain regenerate regress rehearse rejoice relapse relate relax relent relocate rely remain reply reproduce
    reside resign resonate resort respawn restart result resume retaliate retreat return revert revolt revolve rhyme
    ride ripen ripple roam rock roost rot rotate row rumble rupture rush rustle sag salivate scatter score scream
    screech scroll scurry search seep separate settle shake shatter shift shimmer shiver shoot shop shout shower shriek
    shrivel shrug shudder shut sigh simmer sizzle skate ski skid slide slip slither slouch slow slump smell smirk
    smoulder snap snarl sneak sneer sneeze sniff snooze snore snort snow soak soar sob socialize soften solidify spark
    sparkle spawn speak specialise specialize speculate speed spill spiral spit splash split spoil spread spring sprint
    sprout squat squawk squeak squeal squint stabilize stagger stagnate stall stammer stare starve steam step stick
    stiffen sting stink stoop stray stretch strike strive stroll struggle study stumble stutter submit subscribe subside
    succumb suffer suffice suffocate sulk surf surface surge surrender swarm sway swear sweat swell swerve swing swirl
    swoop sympathize sync tamper teleport terminate testify thaw thicken think thrive throb tick tilt tingle tiptoe tire
    toil topple trade train transfer tread tremble trespass trickle triumph trot tumble twinkle twist twitch
    underperform unfold unite unsubscribe unwind urinate vanish vary veer venture volunteer vomit vouch waddle wade wail
    wake wander wane warp wave waver weaken weep wheeze whimper whine whirl whisper whistle widen wiggle win wince wink
    wish withdraw wither wobble wonder worry worsen wrestle wriggle yawn yearn yell yelp yield zoom
""")

ADVERBS = listed("""
    abroad abruptly accidentally accurately actively adequately afterwards aggressively ahead alone aloud alphabetically
    angrily annually anonymously anxiously appropriately asynchronously attentively awkwardly backward backwards badly
    beautifully beforehand blindly boldly bravely briefly brightly briskly calmly carefully carelessly casually
    cautiously cheaply cheerfully cleanly clockwise closely clumsily comfortably competitively completely concurrently
    confidentially confidently consistently continuously correctly creatively daily dangerously deeply deliberately
    digitally diligently directly discreetly dishonestly downhill downstairs downstream downtown downward eagerly early
    easily effectively efficiently effortlessly electronically elegantly enthusiastically equally erratically ethically
    evenly excessively externally fairly faithfully fast fiercely finely firmly fluently forcefully forever formally
    forward fraudulently freely frequently fully generously gently globally gracefully gradually greedily happily hard
    harshly hastily heavily horizontally hourly illegally immediately impatiently improperly incorrectly indefinitely
    independently indirectly individually indoors informally inland instantly intensely intentionally intermittently
    internally internationally intravenously inward irregularly jointly kindly late lately later lawfully lazily legally
    legibly lightly locally loosely loudly manually monthly neatly negatively nervously nightly noisily nonstop offline
    offshore online onsite openly orally outdoors outward overhead overnight overseas overtime painfully partially
    passionately patiently peacefully perfectly periodically permanently persistently personally politely poorly
    positively precisely prematurely privately professionally promptly properly proudly publicly punctually quarterly
    quickly quietly randomly rapidly recently recklessly recursively regularly reliably reluctantly remotely repeatedly
    respectfully responsibly rudely safely seasonally secretly securely separately sequentially severely sharply
    sideways silently simultaneously skillfully slowly smoothly softly soon soundly sparingly spontaneously steadily
    stealthily steeply strangely successfully suddenly suspiciously sweetly swiftly systematically temporarily
    thoroughly tightly tirelessly together tomorrow tonight truthfully unanimously underground underwater unexpectedly
    unfairly unlawfully uphill upstairs upstream upward urgently verbally vertically vigorously violently voluntarily
    warmly weakly weekly well widely wildly willingly wirelessly wisely worldwide wrongly yearly yesterday
""")

NAMES = listed("""
    Abbas Abigail Achilles Adam Adams Ade Adeyemi Aditya Adrian Agnes Aiden Aiko Akira Albert Alejandro Alexander Alexei
    Alexis Alfie Ali Allen Ama Amanda Amani Amara Amber Amelia Amelie Amina Amit Amos Anais Ananya Anas Anders Anderson
    Andrea Andreas Andres Andrew Andrews Andy Angela Angus Anh Anil Anita Anja Ann Anna Anthony Antoine Anton Antonio
    Anya Aoife Archie Arjun Asha Ashley Astrid Atticus Audrey Augustus Austin Ava Avery Avi Bailey Bandit Barbara Barnes
    Barry Beatris Beatriz Becker Becky Bella Benjamin Bennett Bernard Bess Betty Beverly Bianca Bilal Billy Biscuit
    Bjorn Blake Bobby Boots Boris Brandon Brenda Brett Brian Bridget Brittany Brooks Brown Bruce Bruno Bryan Bubbles
    Buddy Burns Buster Caleb Callum Camila Camille Campbell Carmen Caroline Carolyn Carter Carys Casey Castillo Catalina
    Catherine Celine Chad Chan Charles Charlotte Cheryl Chiara Chidi Chloe Choi Christian Christina Christine
    Christopher Christos Claire Clark Cleo Coco Cohen Cole Coleman Colette Collins Connor Cook Cooper Cornelius Costa
    Cox Craig Cruz Curtis Cynthia Cyrus Daisy Daniel Danielle Daniels Danny Darius Darnell Davis Dean Deborah Declan
    Deepa Deepak Denise Dennis Derek Diallo Diana Diane Diaz Dieter Dimitris Divya Dmitri Dolores Dominic Donald Donna
    Doris Dorothy Doug Douglas Dubois Duke Dupont Dylan Ed Eddie Edgar Edith Eduardo Edward Edwards Eleanor Elias Elif
    Elise Elizabeth Ellie Elliot Ellis Elvis Emeka Emi Emre Enrique Enzo Erica Erik Esther Ethan Ethel Etienne Eugene
    Evan Evans Evelyn Ewan Ezra Farah Farid Femi Fergus Ferguson Fernando Ferrari Fido Finn Firas Fischer Fisher Flores
    Fluffy Foster Frances Francesca Francis Freddie Freya Fritz Gabriel Gabriela Garcia Gareth Garfield Gavin Gemma
    Georges Gerald Gibson Giles Ginger Giovanni Giulia Giuseppe Gizmo Gladys Glenn Gloria Goldberg Gomez Gonzalez Goran
    Gordon Graham Gray Greg Gregory Greta Gupta Gus Haddad Hamilton Hamza Hans Hansen Hao Harold Harper Harris Harrison
    Haruto Hassan Hayes Hazel Heather Heidi Helen Helga Henderson Henri Henrik Hermes Hernandez Hill Hiroshi Hoffmann
    Holly Holmes Hopkins Howard Huang Hughes Hui Hussein Hyun Ibrahim Idris Igor Ilyas Imani Imogen Imran Ines Ingrid
    Irina Iris Isaac Isabel Isabella Isla Ivanov Ivy Iyer Jabari Jackson Jacob Jacqueline Jacques Jake Jamal Jamie Jan
    Janet Janice Janis Janos Jansen Jason Jasper Javier Jean Jeff Jeffrey Jenkins Jennifer Jenny Jens Jeremy Jerry Jess
    Jesse Jessica Jesus Jill Jim Jing Jisoo Joan Joao Johannes Johnson Jonas Jonathan Jones Jordan Jorge Joseph Josh
    Joshua Joyce Juan Judith Judy Jules Julian Julie Juliette Julius Jun Justin Kai Kaito Karen Karim Karl Katherine
    Kathleen Kathryn Katie Katya Kavita Kayla Keiko Keisha Keith Kelly Kenji Kennedy Kenneth Kevin Khalid Khan Kimberly
    Kiran Klaus Kofi Kostas Kowalski Kumar Kurt Kwame Kyle Lakshmi Larry Lars Larsen Lauren Laurent Layla Leah Leif
    Leila Leilani Leon Les Levy Lewis Li Liam Lin Lindberg Ling Linh Linus Liu Liz Logan Lois Loki Lola Lopez Lorenzo
    Lori Louis Lourdes Luc Luca Lucia Lucky Ludmila Lukas Luke Luna Mabel Madison Mads Maeve Magda Magnus Malik Manuel
    Marcel Marco Marcos Marcus Marek Margaret Margot Mariam Marie Marilyn Mario Marius Markus Marshall Marta Martha
    Martin Martinez Marvin Mason Mateo Mathias Matias Matt Matteo Matthew Matthews Matthias Maureen Mavis Mcdonald Meera
    Meg Megan Mehmet Mehta Melissa Mensah Mercedes Michael Michelle Miguel Mikhail Milena Miles Miller Mills Milo Milos
    Ming Minh Minho Miriam Misty Mitchell Mittens Moana Mochi Mohammed Molly Monica Moore Morales Moreau Morgan Morris
    Moses Moshe Muhammad Muller Murphy Murray Mustafa Mwangi Myers Myles Nagy Nakamura Nala Nancy Naoko Naomi Natalie
    Natasha Nathan Neha Neil Nelson Nemo Ngozi Nguyen Niamh Nicholas Nick Nicolas Nicole Nielsen Nigel Nikhil Niklas
    Nikolai Nikos Nils Noam Noor Norman Norris Novak Okafor Olaf Oleg Olivia Oreo Ortiz Otis Otto Owen Owens Pablo Paige
    Palmer Pamela Paolo Papadopoulos Park Parker Patches Patel Patricia Patrick Patterson Paula Paulo Pavel Peaches
    Pebbles Pedro Penelope Pepper Pereira Perez Perkins Pete Peters Peterson Petra Petrov Pham Phil Philip Phillips
    Phoebe Phyllis Pickles Pierre Pilar Piotr Pooja Popescu Poppy Powell Quinn Rachel Rafael Rahman Rahul Ralph Ramesh
    Ramirez Ramon Ramos Randy Rao Rashid Rasmus Raul Raymond Rebecca Reddy Reed Remy Reyes Reynolds Reza Rhys Ricardo
    Richard Richards Richardson Riley Rivera Rob Robert Roberts Robin Robinson Rocky Rodriguez Roger Rogers Rohan Romano
    Ron Ronald Rory Ross Rossi Rover Roxy Roy Ruby Rufus Russ Russell Russo Rusty Ruth Ryan Sadie Sakura Salma Samantha
    Samir Samira Samuel Sanchez Sanders Sandra Sanjay Santiago Santos Sato Schmidt Schneider Scott Scout Seamus Sean
    Sebastian Sergei Sergio Shadow Shah Shane Sharma Sharon Shaw Sheila Shirin Shirley Sigrid Silas Silva Simba Simmons
    Simon Singh Siobhan Sipho Smith Smokey Snoopy Snuggles Socks Socrates Sophia Sophie Sparky Spot Stanley Stavros
    Stefan Stephanie Stephen Steve Steven Stevens Stewart Stuart Sullivan Sunita Suresh Susan Suzuki Sven Svetlana
    Sydney Takeshi Tamar Tamas Tan Tanaka Tao Tariq Taro Tatiana Taylor Ted Tejas Teresa Terry Tess Thabo Thanh Theo
    Thomas Thompson Thor Tiago Tigger Timothy Titus Tobias Toby Todd Tomas Tomasz Tony Torres Tracy Tran Travis Trevor
    Troy Tunde Turner Tweety Tyler Tyrone Ulysses Ursula Valentina Valerie Vanessa Vargas Veronica Victoria Vijay Vikas
    Vikram Viktor Vincent Violet Virginia Vladimir Wagner Walker Wallace Walter Walters Wang Ward Warren Watanabe
    Watkins Watson Wayne Webb Weber Wei Weiss Wells Wes Whiskers White William Williams Willis Wilson Wolfgang Wong
    Woods Wright Wu Wyatt Ximena Xin Yael Yamamoto Yan Yang Yannis Yasmin Yilmaz Yumi Yunus Yuri Yusuf Yves Zachary
    Zainab Zara Zeus Zhang Zhao Zhou Ziggy Zofia Zola Zuri
""")

PLACES = listed("""
    Adidas Africa Airbnb Alaska Amazon America Amsterdam Android Antarctica Apple Arabic Argentina Asia Athens Atlanta
    Auckland Australia Austria Bangkok Bangladesh Barcelona Beijing Belgium Bengali Berlin Boeing Boston Brazil Britain
    Brussels Budapest Cairo California Cambridge Canada Cantonese Chicago Chile China Chinese Chrome Colombia Copenhagen
    Cuba Cyprus Dallas Delhi Dell Denmark Denver Disney Docker Dubai Dublin Dutch Earth Edinburgh Egypt England English
    Ethiopia Europe Everest Excel Facebook Finland Firefox Florida Ford France French Geneva German Germany Ghana Github
    Google Greece Greek Hawaii Hebrew Helsinki Hindi Honda Houston Hungary Iceland Ikea India Indonesia Instagram Intel
    Iran Iraq Ireland Israel Istanbul Italian Italy Jakarta Jamaica Japan Japanese Java Javascript Jupiter Kenya Korea
    Korean Kubernetes Kyoto Lagos Latin Leeds Lego Lima Linux Lisbon London Madrid Malaysia Manchester Mandarin Mars
    Mastercard Melbourne Mercury Mexico Miami Microsoft Milan Montreal Morocco Moscow Mumbai Munich Nairobi Naples Nepal
    Neptune Netflix Netherlands Nigeria Nike Nile Nintendo Norway Ohio Ontario Osaka Oslo Oxford Pakistan Paris Paypal
    Peru Philippines Pluto Poland Polish Portugal Portuguese Postgres Prague Python Quebec Redis Romania Rome Russia
    Russian Sahara Samsung Saturn Scotland Seattle Seoul Shanghai Singapore Sirius Slack Sony Spain Spanish Spotify
    Starbucks Stockholm Swahili Sweden Swedish Switzerland Sydney Taiwan Tamil Tanzania Tesco Tesla Texas Thailand
    Thames Titan Tokyo Toronto Toyota Turkey Turkish Twitter Uber Ubuntu Ukraine Uranus Urdu Vancouver Venice Venus
    Vienna Vietnam Visa Volvo Wales Walmart Warsaw Washington Welsh Windows Xbox Youtube Zoom Zurich
""")

PLURAL_FORMS = listed("""
    aircraft/aircraft alga/algae alumnus/alumni appendix/appendices bacterium/bacteria bass/bass batsman/batsmen
    bison/bison bookshelf/bookshelves buffalo/buffaloes businessman/businessmen businesswoman/businesswomen calf/calves
    caribou/caribou carp/carp catfish/catfish chairman/chairmen cod/cod craftsman/craftsmen crayfish/crayfish
    crisis/crises criterion/criteria curriculum/curricula cuttlefish/cuttlefish die/dice dingo/dingoes dwarf/dwarves
    echo/echoes elf/elves elk/elk embargo/embargoes epoch/epochs fireman/firemen fisherman/fishermen foot/feet
    foreman/foremen freshman/freshmen gentleman/gentlemen genus/genera goldfish/goldfish grandchild/grandchildren
    haddock/haddock halibut/halibut headquarters/headquarters herring/herring hippopotamus/hippopotami hoof/hooves
    hypothesis/hypotheses index/indices jellyfish/jellyfish larva/larvae loaf/loaves louse/lice mackerel/mackerel
    mango/mangoes matrix/matrices maximum/maxima midwife/midwives minimum/minima mitochondrion/mitochondria
    monarch/monarchs moose/moose mosquito/mosquitoes nebula/nebulae nucleus/nuclei oasis/oases ox/oxen perch/perch
    phenomenon/phenomena phylum/phyla pike/pike policeman/policemen policewoman/policewomen postman/postmen
    potato/potatoes prognosis/prognoses pupa/pupae radius/radii reindeer/reindeer salesman/salesmen
    salesperson/salespeople samurai/samurai scarf/scarves series/series shellfish/shellfish shrimp/shrimp
    spacecraft/spacecraft species/species spectrum/spectra spokesperson/spokespeople squid/squid starfish/starfish
    stepchild/stepchildren stimulus/stimuli stomach/stomachs superhero/superheroes supernova/supernovae
    swordfish/swordfish syllabus/syllabi thesis/theses thief/thieves tomato/tomatoes tornado/tornadoes torpedo/torpedoes
    trout/trout tuna/tuna uterus/uteri vertebra/vertebrae vertex/vertices volcano/volcanoes werewolf/werewolves
    wharf/wharves wife/wives
""")

VERB_FORMS = listed("""
    acquit/acquitted/acquitted arise/arose/arisen awake/awoke/awoken beat/beat/beaten begin/began/begun bet/bet/bet
    bid/bid/bid bind/bound/bound bleed/bled/bled blow/blew/blown breed/bred/bred broadcast/broadcast/broadcast
    burst/burst/burst cast/cast/cast cling/clung/clung come/came/come commit/committed/committed
    concur/concurred/concurred confer/conferred/conferred counsel/counselled/counselled creep/crept/crept cut/cut/cut
    deal/dealt/dealt debug/debugged/debugged defer/deferred/deferred deter/deterred/deterred dig/dug/dug
    distil/distilled/distilled draw/drew/drawn dwell/dwelt/dwelt embed/embedded/embedded enrol/enrolled/enrolled
    equal/equalled/equalled equip/equipped/equipped excel/excelled/excelled expel/expelled/expelled feel/felt/felt
    fight/fought/fought flee/fled/fled fling/flung/flung forbid/forbade/forbidden forecast/forecast/forecast
    foresee/foresaw/foreseen forget/forgot/forgotten forgive/forgave/forgiven format/formatted/formatted
    fulfil/fulfilled/fulfilled grind/ground/ground hang/hung/hung hear/heard/heard hit/hit/hit hurt/hurt/hurt
    incur/incurred/incurred infer/inferred/inferred input/input/input kidnap/kidnapped/kidnapped kneel/knelt/knelt
    label/labelled/labelled leap/leapt/leapt lend/lent/lent light/lit/lit mimic/mimicked/mimicked mislead/misled/misled
    misread/misread/misread mistake/mistook/mistaken misunderstand/misunderstood/misunderstood model/modelled/modelled
    mow/mowed/mown occur/occurred/occurred offset/offset/offset omit/omitted/omitted outgrow/outgrew/outgrown
    output/output/output outrun/outran/outrun overcome/overcame/overcome overdraw/overdrew/overdrawn
    overeat/overate/overeaten overhear/overheard/overheard overlap/overlapped/overlapped overpay/overpaid/overpaid
    override/overrode/overridden oversee/oversaw/overseen oversleep/overslept/overslept overtake/overtook/overtaken
    overthrow/overthrew/overthrown overwrite/overwrote/overwritten panic/panicked/panicked patrol/patrolled/patrolled
    pedal/pedalled/pedalled permit/permitted/permitted prefer/preferred/preferred prepay/prepaid/prepaid
    program/programmed/programmed proofread/proofread/proofread propel/propelled/propelled prove/proved/proven
    put/put/put quarrel/quarrelled/quarrelled quit/quit/quit rebel/rebelled/rebelled rebuild/rebuilt/rebuilt
    recur/recurred/recurred redo/redid/redone refer/referred/referred regret/regretted/regretted remit/remitted/remitted
    repay/repaid/repaid repel/repelled/repelled rerun/reran/rerun resell/resold/resold resubmit/resubmitted/resubmitted
    retake/retook/retaken rethink/rethought/rethought rewind/rewound/rewound rewrite/rewrote/rewritten say/said/said
    seek/sought/sought set/set/set sew/sewed/sewn shake/shook/shaken shear/sheared/shorn shed/shed/shed shoot/shot/shot
    shrivel/shrivelled/shrivelled shut/shut/shut signal/signalled/signalled slay/slew/slain slide/slid/slid
    slit/slit/slit sow/sowed/sown speed/sped/sped spend/spent/spent spiral/spiralled/spiralled spit/spat/spat
    split/split/split spread/spread/spread spring/sprang/sprung steal/stole/stolen stick/stuck/stuck sting/stung/stung
    stink/stank/stunk strike/struck/struck strive/strove/striven sublet/sublet/sublet swear/swore/sworn
    sweep/swept/swept swell/swelled/swollen swing/swung/swung tear/tore/torn tell/told/told think/thought/thought
    throw/threw/thrown transfer/transferred/transferred transmit/transmitted/transmitted tread/trod/trodden
    troubleshoot/troubleshot/troubleshot undercut/undercut/undercut undergo/underwent/undergone
    underpay/underpaid/underpaid understand/understood/understood undertake/undertook/undertaken
    underwrite/underwrote/underwritten undo/undid/undone unplug/unplugged/unplugged unwind/unwound/unwound
    unwrap/unwrapped/unwrapped unzip/unzipped/unzipped uphold/upheld/upheld upset/upset/upset wake/woke/woken
    weave/wove/woven weep/wept/wept withdraw/withdrew/withdrawn withhold/withheld/withheld withstand/withstood/withstood
    worship/worshipped/worshipped wring/wrung/wrung
""")
