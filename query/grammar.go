package query

import "strings"

// The meanings of a phrase, besides a Color, an Amount and a direction.
type (
	// adjective modifies the color after it. On its own it is a mood, or with none a word to look for.
	adjective struct {
		modifier modifier
		alone    Color
	}
	// tinge is a word such as "greenish": a part of the color after it, or else that color itself.
	tinge struct{ color Color }
	// afterShare is an amount that follows its share, as in "20% or more".
	afterShare Amount
	// percentage is a stated share, from 0 to 1.
	percentage float64
	// ratio is the percents of "70/30", for the colors in their order. It is all zero for "equal parts".
	ratio [5]int
	// tolerance is the difference in "within 5".
	tolerance float64
	// stacking is a word such as "over": where it puts the color before it, and the one after.
	stacking struct{ before, after direction }
	// word is no part of the language, and is looked for in tags and file names.
	word struct{}
	// joint is a word that only holds the others together.
	joint uint8
)

const (
	filler joint = iota
	// colorNoun is a filler that marks the word before it as a color, as in "wine colored".
	colorNoun
	// placeNoun is a filler beside a direction, as in "top left corner".
	placeNoun
	// like is a filler, but in "brown like rust" it makes one color of two.
	like
	// on is a filler, but in "white on navy" it makes navy the background.
	on
	of
	// shadeOf is dropped at once, so that "a dark shade of red" is "dark red".
	shadeOf
	very
	comma
	and
	either
	or
	percentSign
	within
	deltaE
	itsComplement
	complementOf
	// catalog starts a code from a maker's list of colors.
	catalog
	// unsupported is a word that would change the meaning, so it must not pass for a tag's word.
	unsupported
)

// phrase lists ways to say one thing. Completion offers the first.
type phrase struct {
	texts   string
	meaning any
}

// phrases is the language but for the names of colors, which are in the folder data.
func phrases() []phrase {
	return []phrase{
		{"light|lighter|lightish", adjective{lighter, LightColors}},
		{"dark|darker|darkish|darkened", adjective{darker, DarkColors}},
		{"pale|soft|paler|powdery|icy|milky|delicate", adjective{paler, Pastel}},
		{"pastel|pastels", adjective{paler, Pastel}},
		{"muted|desaturated|faded|dull|subdued|washed out|washed|grayed|unsaturated|low saturation|" +
			"toned down|subtle", adjective{muted, MutedColors}},
		{"vivid|vibrant|saturated|bold|intense|brilliant|high saturation", adjective{vivider, VividColors}},
		{"bright|brighter", adjective{vivider, LightColors}},
		{"deep|deeper|moody|inky", adjective{deep, DarkColors}},
		{"rich", adjective{deep, VividColors}},
		{"dusty|dusky|smoky|smokey|chalky", adjective{dusty, MutedColors}},
		{"neon|fluorescent|fluoro|neons", adjective{neon, VividColors}},
		{"warm|warmer", adjective{warmer, Warm}},
		{"cool|cold|cooler", adjective{cooler, Cool}},
		{"earthy", adjective{earthy, earthTones}},
		{"neutral", adjective{unchanged, neutrals}},
		{"burnt|burned", adjective{burnt, nil}},
		{"off", adjective{off, nil}},
		{"electric|hot|acid", adjective{neon, nil}},
		{"baby|powder", adjective{paler, nil}},
		{"antique|aged|dirty|muddy|murky", adjective{dusty, nil}},
		{"medium|mid|true|pure|classic|matte|matt|glossy|metallic|shiny|brushed|polished|burnished",
			adjective{unchanged, nil}},

		{"black and white|black n white|b and w|b / w|bw|bnw|monochrome|grayscale|colorless|achromatic|" +
			"no color|without color", BlackAndWhite},
		{"colorful|multicolor|multicolored|multi color|multi colored|rainbow", Colorful},
		{"darks|low key", DarkColors},
		{"airy|high key", LightColors},
		{"brights|bright colors|bright colored|brightly colored", VividColors},
		{"earth tones|earth tone|earth toned|earth colors|earth palette|earthtones", earthTones},
		{"jewel tones|jewel tone|jewel toned|jewel colors|jewel|gem tones", jewelTones},
		{"neutrals", neutrals},
		{"spring|springtime", springColors},
		{"summer|summery", summerColors},
		{"autumn|fall|autumnal", autumnColors},
		{"winter|wintry|wintery", winterColors},
		{"sunset|sunrise|golden hour", sunsetColors},
		{"monochromatic|tonal|tone on tone|one hue|single hue|one color|single color", Monochromatic},
		{"complementary|complimentary|complements|opposite colors", Complementary},
		{"analogous", Analogous},
		{"triadic|triad", Triadic},
		{"its complement|its complementary|its compliment|its opposite|the complement", itsComplement},
		{"complement of|the complement of|opposite of|complement to|complementary of", complementOf},
		{"copy space|negative space|white space|empty space|blank space|text space|space for text|" +
			"room for text|space for copy|room for copy|space for a headline|room for a headline|" +
			"space for a title|room for a title|space for a logo|room for a logo|plain area|empty area|for text",
			CopySpace{}},

		{"mostly|mainly|lots of|a lot of|plenty of|much|predominantly|primarily|largely|dominant|" +
			"dominated by|all|only|entirely|solid|plain|all over|nothing else", Mostly},
		{"a touch of|touch of|touches of|hint of|hints of|bit of|bit|splash of|splashes of|dash of|pop of|" +
			"pops of|spot of|trace of|traces of|flecks of|specks of|little|small|tiny|small amount of|" +
			"accent|accents|accented|highlights|details|trim", Touch},
		{"at least|more than|no less than|min|minimum|>|>=|≥", AtLeast},
		{"at most|less than|up to|no more than|not more than|max|maximum|<|<=|≤", AtMost},
		{"equal parts|equal amounts|equally|evenly|half and half", ratio{}},
		{"or more", afterShare(AtLeast)},
		{"or less", afterShare(AtMost)},
		{"no|not|non|without|w / o|except|excluding|exclude|neither|never|nothing|avoid|minus|isnt|arent|" +
			"dont|doesnt|free of|other than|apart from|rather than|instead of|anything but|everything but|" +
			"all but|any but|any color but|all colors but|all colors except", None},
		{"%|percent|per cent|pct", percentSign},
		{"within|±", within},
		{"delta e|δe|de", deltaE},

		{"on top|top|upper|up", top},
		{"at the bottom|bottom|lower|down", bottom},
		{"on the left|left|left hand", left},
		{"on the right|right|right hand", right},
		{"in the center|center|middle|centered|central|foreground|subject", center},
		{"in the background|background|backgrounds|backdrop|bg|ground|border|borders|edge|edges|" +
			"around it|all around|surrounding", around},
		{"half", half},
		{"over|above|on top of", stacking{top, bottom}},
		{"under|below|beneath|underneath", stacking{bottom, top}},

		{",", comma},
		{"and|;|+|/|with|w /|but|plus|then|featuring|nothing but", and},
		{"either", either},
		{"or|nor|and / or", or},
		{"of", of},
		{"on|against|in front of|surrounded by", on},
		{"side|sides|corner|corners|third", placeNoun},
		{"like|as|such as|similar to|close to|closest to|near|almost|nearly|leaning|verging on", like},
		{"very|really|extra|super|ultra", very},
		{"shade of|shades of|tone of|tones of|hue of|hues of|tint of|tints of", shadeOf},
		{"color|colors|colored|colorway|tone|tones|toned|shade|shades|hue|hues|hued|tint|tints|tinted|" +
			"palette|palettes|scheme|schemes|combo|combination|tonality", colorNoun},
		{"a|an|the|in|at|to|is|are|be|it|its|some|any|about|around|roughly|approximately|" +
			"part|anywhere|picture|pictures|photo|photos|photograph|photographs|image|images|pics|" +
			"i|im|me|my|we|want|need|would like|looking|for|show|find|search|please|something|anything|" +
			"everything|things|that|which|has|have|having|do|does|by|from|too|quite|slightly|somewhat|" +
			"kind of|sort of|just|also|both|hex|vibe|vibes|mood|feel|aesthetic|theme|themed|" +
			"you|can you|could you|can i|id|give|got|this|these|those|there|maybe|thanks|rest|remainder|" +
			"matching|different|various|assorted|varied|mixed|mix|" +
			"range|limited|restricted|gradient|ombre|overall|family|crisp|one|single|object|same|" +
			"two tone|two toned|through|into|fading|blending|clean|minimal", filler},
		{"pantone|pms|ral|ncs|hks|munsell|copic|dulux|behr|farrow and ball|benjamin moore|sherwin williams",
			catalog},
		{"than|more|less|fewer|between|versus|vs|unless|split complementary|tetradic|low contrast|" +
			"behind|inside|each|too much|not quite|not exactly|not just|not only|not all", unsupported},
	}
}

// Some words of the language are also the names of things. Each list says when such a word is
// looked for in tags and file names instead. See [reader.isWord].
const (
	// things are words after a basic name: "red rose".
	things = " apple amethyst avocado banana berry blackberry blueberry brick butter cafe cardinal carnation " +
		"carrot celery chalk cherry chili chocolate clay cocoa coffee concrete dandelion daffodil dove " +
		"eggplant emerald fern fig flamingo fog grape grapefruit heather honey ink iris jade jet kiwi lagoon " +
		"latte lemon magnolia mango melon mist moss mud mushroom oak orchid pea peacock pear pearl pebble " +
		"pine poppy pumpkin rose ruby sand sapphire seaweed smoke squash stone straw strawberry sunflower " +
		"thistle tomato tea watermelon wheat wine wisteria "
	// settings are words after any color, and beside another word: "navy leather", "denim jacket".
	settings = " algae autumn camo chambray denim desert dirt dusk dust earth fall forest grass ice jewel " +
		"leaf leather linen lipstick marine melange ocean royal saddle sea sky snow spring steel summer " +
		"sunrise sunset swamp twilight velvet winter rainbow "
	// endings are words at the end of a phrase: "pink top", "traffic light".
	endings = " top bottom light "
	// sizes are words before a color and another word: "small red bag".
	sizes = " little small tiny "
	// qualities are words beside another word: "half sleeve", "button down".
	qualities = " accent bold border center central corner deep details down dusty edge ground half hell icy " +
		"little lower middle milky plain rich side small soft solid tiny trim up upper washed " +
		"bit clean crisp family gradient limited minimal mixed object ombre one range rest single subject "
)

// tingeEndings make a tinge of the color before them: "greenish", "green tinted".
const tingeEndings = " ish tinted toned tinged tint tinge undertone undertones "

// grounds are things whose color is the background, as in "black ink on cream paper".
const grounds = " paper card canvas parchment wall "

// listed reports whether a word is in a list that starts and ends with a space.
func listed(list, word string) bool {
	return !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}
