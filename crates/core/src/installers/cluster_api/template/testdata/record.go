// Fills in the results in cases.jsonl from Go's text/template and sprig. To add a case, append a line with only
// its template, and run `go run record.go` in this folder, with sprig on the GOPATH (Debian has it as
// golang-github-masterminds-sprig-dev).
package main

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
)

type testCase struct {
	Template string  `json:"template"`
	Output   *string `json:"output,omitempty"`
	// "parse" or "execute"
	Fails string `json:"fails,omitempty"`
}

func run(source string, variables map[string]any) testCase {
	parsed, err := template.New("patch").Funcs(sprig.HermeticTxtFuncMap()).Parse(source)
	if err != nil {
		return testCase{Template: source, Fails: "parse"}
	}
	var output strings.Builder
	if parsed.Execute(&output, variables) != nil {
		return testCase{Template: source, Fails: "execute"}
	}
	text := output.String()
	return testCase{Template: source, Output: &text}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func open(name string) *json.Decoder {
	text, err := os.ReadFile(name)
	check(err)
	return json.NewDecoder(bytes.NewReader(text))
}

func main() {
	var variables map[string]any
	check(open("variables.json").Decode(&variables))
	var results bytes.Buffer
	encoder := json.NewEncoder(&results)
	encoder.SetEscapeHTML(false)
	for cases := open("cases.jsonl"); cases.More(); {
		var next testCase
		check(cases.Decode(&next))
		check(encoder.Encode(run(next.Template, variables)))
	}
	check(os.WriteFile("cases.jsonl", results.Bytes(), 0o644))
}
