// Package helve gives tools to language models.
//
// # Declaring tools
//
// One comment makes a function or method a tool:
//
//	// Greet greets someone by name.
//	//
//	//helve:tool risk=R0
//	//helve:param name "whom to greet" min=1
//	func Greet(name string) string { return "Hello, " + name }
//
// The command helvegen reads it at build time and writes a HelveTools function,
// with the tool's schemas and a decoder that needs no reflection. Where there is
// no generator, [Func] makes a tool by reflection, and [New] from a JSON Schema.
//
// # Answering calls
//
// A [Registry] holds tools and answers a model's [Call] with a [Result]:
//
//	reg := helve.NewRegistry()
//	err := reg.Add(HelveTools()...)
//	result := reg.Call(ctx, helve.Call{Name: "greet", Arguments: args})
//	reply := result.Text()
//
// Every call takes one path:
//
//	look up ▶ read arguments ▶ middleware ▶ gate ▶ run ▶ encode and cap
//
// Reading repairs the slips that have one meaning, such as "2" for 2, and reports
// all other problems at once. A [Failure] is a result like any other: its text
// tells the model what to do next.
//
// # Risk
//
// A tool states its [Risk]. Reads run at once. A write of R3 or R4 runs only if
// the registry's [Gate] lets it; the simplest gate is a [Confirm] callback.
// [WithPrincipal] says whom a call is made for, which a model can never choose.
//
// # Offering tools
//
// Whatever offers tools to a model takes a [Toolset], which a registry is, so
// nothing has a way around validation or the gate. [Select], [Filter] and [Prefix]
// make live views of one, which compose.
package helve
