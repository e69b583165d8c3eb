package console

import (
	"net/http"
	"net/url"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/lint"
)

// toolPage is what a tool's page shows.
type toolPage struct {
	helve.Definition
	Form     *toolForm
	Result   *shownResult
	Findings []lint.Finding
	Size     int
}

// tool shows a tool, and answers its form with a call through the gate.
func (c *console) tool(w http.ResponseWriter, r *http.Request) error {
	def, ok := c.Authorizer.Tools.Lookup(r.Context(), r.PathValue("name"))
	if !ok {
		return refusal{http.StatusNotFound, "There is no such tool, or it is not yours to see."}
	}
	form := newToolForm(c.schemas.of(def).formLayout(), r.PostForm, c.secretKeeper(r, def.Name))
	data := toolPage{Definition: def, Form: form}
	if r.Method != http.MethodPost || form.wantsRedraw() {
		c.showTool(w, r, data)
		return nil
	}
	arguments, ok := form.arguments()
	if !ok {
		c.showTool(w, r, data)
		return nil
	}

	call := helve.Call{Name: def.Name, Arguments: arguments}
	call.IdempotencyKey = c.keyOf(r.PostForm.Get("once"), call)
	result := c.Authorizer.Tools.Call(r.Context(), call)
	// Reloading an answer sends its form again. Only a key keeps that from writing again.
	staysOnForm := call.IdempotencyKey != "" && canBeCorrected(result.Failure)
	if result.Operation != "" && !staysOnForm {
		c.redirect(w, "/operations/"+url.PathEscape(result.Operation))
		return nil
	}
	data.Result = showResult(result, form)
	if data.Result.hasImage() {
		allowInlineImages(w)
	}
	c.showTool(w, r, data)
	return nil
}

// keyOf returns the idempotency key of a call from one drawing of the form, or "" if the form did
// not say which. A double click then makes one write. The key depends on the arguments too, so
// a person who goes back and changes them makes another.
func (c *console) keyOf(once string, call helve.Call) string {
	if once == "" {
		return ""
	}
	// The digest is keyed, since the key is logged and the arguments may hold a password.
	return "console-" + ledger.Of(c.Governor).Keys.Ring().Digest("console form", once, call.Name, string(call.Arguments))
}

// canBeCorrected reports whether the tool has refused a call that other arguments might repair.
func canBeCorrected(failure *helve.Failure) bool {
	return failure != nil && (failure.Code == helve.CodeInvalidArguments || failure.Code == helve.CodeToolError)
}

func (c *console) showTool(w http.ResponseWriter, r *http.Request, data toolPage) {
	// Some findings compare a tool with the others.
	report := lint.Check(c.Authorizer.Tools.Definitions(r.Context()))
	for _, finding := range report.Findings {
		if finding.Tool == data.Name {
			data.Findings = append(data.Findings, finding)
		}
	}
	data.Size = report.Sizes[data.Name]
	c.render(w, r, http.StatusOK, page{Name: "tool", Section: "tools", Title: data.Name, Data: data})
}
