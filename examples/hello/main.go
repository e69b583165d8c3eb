// Hello is the README's first program.
package main

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/helve/helve"
)

//go:generate go tool helvegen

// Greet greets someone by name.
//
//helve:tool risk=R0
//helve:param name "whom to greet" min=1
//helve:param times "how often" default=1 min=1 max=3
func Greet(name string, times int) string {
	return strings.Repeat("Hello, "+name+"! ", times)
}

func main() {
	reg := helve.NewRegistry()
	if err := reg.Add(HelveTools()...); err != nil {
		log.Fatal(err)
	}
	call := helve.Call{Name: "greet", Arguments: []byte(`{"name":"Ada","times":"2"}`)}
	fmt.Println(reg.Call(context.Background(), call).Text())
}
