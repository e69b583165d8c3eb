package jsontree

import (
	"math/big"
	"strconv"
	"strings"
)

// MaxNumber bounds both the length of a number's literal and the size of its
// exponent. Exact arithmetic on a number like 1e999999999 would take gigabytes.
const MaxNumber = 512

// maxWholeDigits bounds what Whole writes out, far above any 128-bit integer.
const maxWholeDigits = 64

// ScanNumber returns the index after the number that starts at s[i], or i if
// none does, and whether the number is within MaxNumber.
func ScanNumber(s string, i int) (end int, bounded bool) {
	start := i
	if i < len(s) && s[i] == '-' {
		i++
	}
	end = skipDigits(s, i)
	if end == i || s[i] == '0' && end > i+1 {
		return start, true
	}
	if end < len(s) && s[end] == '.' {
		i = end + 1
		end = skipDigits(s, i)
		if end == i {
			return start, true
		}
	}
	if end < len(s) && s[end]|0x20 == 'e' {
		i = end + 1
		if i < len(s) && (s[i] == '+' || s[i] == '-') {
			i++
		}
		end = skipDigits(s, i)
		if end == i {
			return start, true
		}
		if exponent, err := strconv.Atoi(s[i:end]); err != nil || exponent > MaxNumber {
			return end, false
		}
	}
	return end, end-start <= MaxNumber
}

func skipDigits(s string, i int) int {
	for i < len(s) && s[i]-'0' <= 9 {
		i++
	}
	return i
}

// IsNumber reports whether s is exactly one number within MaxNumber.
func IsNumber(s string) bool {
	end, bounded := ScanNumber(s, 0)
	return s != "" && end == len(s) && bounded
}

// IsIntegerLiteral reports whether a number is written with digits alone.
func IsIntegerLiteral(literal string) bool { return !strings.ContainsAny(literal, ".eE") }

// Whole returns a number that has no fractional part as an integer literal:
// "5.0" as "5" and "1e2" as "100". One too long to write out stays as it is.
func Whole(literal string) (string, bool) {
	if IsIntegerLiteral(literal) {
		return literal, true
	}
	r := Rat(literal)
	if !r.IsInt() {
		return "", false
	}
	if digits := r.Num().String(); len(digits) <= maxWholeDigits {
		return digits, true
	}
	return literal, true
}

// Rat returns the exact value of a number's literal.
func Rat(literal string) *big.Rat {
	r, _ := new(big.Rat).SetString(literal)
	return r
}
