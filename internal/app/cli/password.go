package cli

import (
	"regexp"
	"strconv"
	"strings"
)

// withoutPasswords hides the password of any database address among the arguments, which
// an error quotes when the address was given in the place of a folder, a command or a query.
func withoutPasswords(message string, arguments []string) string {
	password := regexp.MustCompile(`(?i)postgres(?:ql)?:/*[^:/]*(:.+@)|(password=\S+)`)
	for _, argument := range arguments {
		for _, match := range password.FindAllStringSubmatch(argument, -1) {
			secret, mask := match[1], ":***@"
			if secret == "" {
				secret, mask = match[2], "password=***"
			}
			quoted := strconv.Quote(secret)
			message = strings.NewReplacer(secret, mask, quoted[1:len(quoted)-1], mask).Replace(message)
		}
	}
	return message
}
