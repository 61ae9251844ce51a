package pattern

// member is a character, or what a class needs to know of a member that is a set.
type member = rune

const (
	setOfCharacters member = -2
	setWithStrings  member = -3 // its syntax allows it to hold strings, which forbids negating it
)

// class takes a class after its [.
func (c *checker) class() member {
	negated := c.eat("^")
	if c.sets {
		set := c.setExpression()
		require(!negated || set != setWithStrings, "Negated character class may contain strings")
		return set
	}
	for !c.eat("]") {
		first := c.classAtom()
		if !c.comes("-]") && c.eat("-") {
			c.checkRange(first, c.classAtom())
		}
	}
	return setOfCharacters
}

func (c *checker) checkRange(first, last member) {
	if first < 0 || last < 0 {
		require(!c.unicode, "Invalid character class")
		return
	}
	require(first <= last, "Range out of order in character class")
}

func (c *checker) classAtom() member {
	switch {
	case !c.eat(`\`):
		return c.classCharacter()
	case !c.comesClassEscape():
		return c.characterEscape(true)
	case c.classEscape("Invalid property name in character class"):
		return setWithStrings
	}
	return setOfCharacters
}

const badSetOperation = "Invalid set operation in character class"

func (c *checker) classCharacter() rune {
	require(c.ahead(0) != endOfText, "Unterminated character class")
	if c.eat(`\`) {
		return c.characterEscape(true)
	}
	if c.sets {
		require(!c.comesOneOf("()[]{}/-|"), "Invalid character in character class")
		require(c.ahead(0) != c.ahead(1) || !c.comesOneOf("&!#$%*+,.:;<=>?@^`~"), badSetOperation)
	}
	return c.take()
}

func (c *checker) setOperand() member {
	switch {
	case c.eat("["):
		return c.class()
	case c.eat(`\q`):
		return c.classStrings()
	}
	return c.classAtom()
}

func (c *checker) classStrings() member {
	require(c.eat("{"), "Invalid escape")
	set := setOfCharacters
	for more := true; more; more = c.take() == '|' {
		length := 0
		for ; !c.comesOneOf("|}"); length++ {
			c.classCharacter()
		}
		if length != 1 {
			set = setWithStrings
		}
	}
	return set
}

// setExpression takes the inside of a class under the flag v, and its ].
func (c *checker) setExpression() member {
	set := setOfCharacters
	for count := 0; !c.eat("]"); count++ {
		require(count == 0 || !c.comes("--"), badSetOperation)
		first := c.setOperand()
		if first == setWithStrings {
			set = setWithStrings
		}
		switch {
		case count == 0 && c.comes("--"):
			return c.setOperations(set, "--")
		case count == 0 && c.comes("&&"):
			return c.setOperations(set, "&&")
		case !c.comes("--") && c.eat("-"):
			require(first >= 0, "Invalid character class")
			c.checkRange(first, c.setOperand())
		}
	}
	return set
}

// setOperations takes the rest of [a&&b&&c] or [a--b--c].
func (c *checker) setOperations(set member, operator string) member {
	for !c.eat("]") {
		require(c.ahead(0) != endOfText, "Unterminated character class")
		require(c.eat(operator), badSetOperation)
		require(operator != "&&" || !c.comes("&"), "Invalid character in character class")
		if right := c.setOperand(); operator == "&&" && right != setWithStrings {
			set = setOfCharacters
		}
	}
	return set
}
