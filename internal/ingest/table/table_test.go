package table

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

var groups = Layout{FileColumn(), {Name: "group", Aliases: []string{"class"}}, {Name: "key", Optional: true}}

func readAll(r io.Reader) (rows []Row, err error) {
	reader, err := NewReader(r, "t.csv", groups)
	if err != nil {
		return nil, err
	}
	for row, err := range reader.Rows() {
		if err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func utf16(order unicode.Endianness, bom unicode.BOMPolicy, text string) string {
	encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(text)
	return encoded
}

const clean = "file,group\na/1.jpg,café\n2.jpg,\"x, y\"\n"

var savedForms = map[string]struct {
	text  string
	lines [2]int
}{
	"clean":            {clean, [2]int{2, 3}},
	"no last newline":  {strings.TrimSpace(clean), [2]int{2, 3}},
	"BOM":              {"\ufeff" + clean, [2]int{2, 3}},
	"UTF-16 LE":        {utf16(unicode.LittleEndian, unicode.UseBOM, clean), [2]int{2, 3}},
	"UTF-16 BE":        {utf16(unicode.BigEndian, unicode.UseBOM, clean), [2]int{2, 3}},
	"CRLF":             {strings.ReplaceAll(clean, "\n", "\r\n"), [2]int{2, 3}},
	"CR":               {strings.ReplaceAll(clean, "\n", "\r"), [2]int{2, 3}},
	"semicolons":       {"file;group\na/1.jpg;café\n2.jpg;x, y\n", [2]int{2, 3}},
	"tabs":             {"file\tnote\tgroup\na/1.jpg\t\tcafé\n2.jpg\t\tx, y\n", [2]int{2, 3}},
	"sep":              {"sep=:\nfile:group\na/1.jpg:café\n2.jpg:x, y\n", [2]int{3, 4}},
	"titles":           {"My 5\" prints; 2024,,\n,,\n" + clean, [2]int{4, 5}},
	"blank rows":       {"\nfile,group\n\na/1.jpg,café\n , \n2.jpg,\"x, y\"\n,\n", [2]int{4, 6}},
	"empty columns":    {",file,group,,\n0,a/1.jpg,café,,\n1,2.jpg,\"x, y\",,\n", [2]int{2, 3}},
	"padding":          {" file , group\n a/1.jpg\u00a0, café \n2.jpg , \"x, y\"\n", [2]int{2, 3}},
	"aliases in order": {"CLASS,File Name\ncafé,a\\1.jpg\n\"x, y\",2.jpg\n", [2]int{2, 3}},
	"name over alias":  {"path,file,group\nq,a/1.jpg,café\nq,2.jpg,\"x, y\"\n", [2]int{2, 3}},
	"two joined":       {"file,group\na/1.jpg,café\n\ufefffile,group\n2.jpg,\"x, y\"\n", [2]int{2, 4}},
	"cell of 2 lines":  {"file,group,\"my\nnote\"\na/1.jpg,café,\"a\nb\"\n2.jpg,\"x, y\"\n", [2]int{3, 5}},
}

func TestSavedFormsReadAlike(t *testing.T) {
	for name, form := range savedForms {
		rows, err := readAll(iotest.OneByteReader(strings.NewReader(form.text)))
		var got []string
		for _, row := range rows {
			got = append(got, fmt.Sprint(row.Line, "|", row.Path("file"), "|", row.Get("group"), "|", row.Get("key")))
		}
		want := []string{fmt.Sprint(form.lines[0], "|a/1.jpg|café|"), fmt.Sprint(form.lines[1], "|2.jpg|x, y|")}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestErrorsNameLineAndCause(t *testing.T) {
	long := strings.Repeat("x", 2*maxRowBytes)
	for _, c := range [][2]string{
		{"", "t.csv is empty"},
		{"\n1.jpg,cats\n", `line 2: the table needs a header such as "file,group", but starts with "1.jpg,cats"`},
		{"path,image,group\n", `line 1: columns 1 ("path") and 2 ("image") could both be the file`},
		{clean + "3.jpg,caf\xe9\n", "line 4: this is not UTF-8"},
		{utf16(unicode.LittleEndian, unicode.IgnoreBOM, clean), "line 1: this is not UTF-8"},
		{clean + "3.jpg,x, y\n", "line 4: the row has 3 cells but the header has 2"},
		{clean + "3.jpg\n", `line 4: the "group" cell is empty`},
		{clean + "3.jpg,\"x\n4.jpg,y\n", "line 4: a quotation mark"},
		{clean + "3.jpg," + long, "line 4: the row is longer"},
		{clean + "\"" + long, "line 4: the row is longer"},
		{long, "line 1: the table needs a header"},
	} {
		if _, err := readAll(strings.NewReader(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.60q: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestTheLimitIsForARowNotTheFile(t *testing.T) {
	row := "1.jpg," + strings.Repeat("x", maxRowBytes-10) + "\n"
	if rows, err := readAll(strings.NewReader("file,group\n" + strings.Repeat(row, 3))); len(rows) != 3 {
		t.Errorf("got %d rows, %v", len(rows), err)
	}
}

func TestOthers(t *testing.T) {
	rows, err := readAll(strings.NewReader("Color,file,,group,Color,Sale price\nred,1.jpg,0,g,blue\n"))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for heading, cell := range rows[0].Others() {
		got = append(got, heading+"="+cell)
	}
	if diff := cmp.Diff([]string{"Color=red", "Color=blue", "Sale price="}, got); diff != "" {
		t.Error(diff)
	}
}

func TestWriteLeavesNoFormula(t *testing.T) {
	var out strings.Builder
	err := Write(&out, slices.Values([][]any{{"=1+1", " @x", "a;-1", "a-b,c"}, {-1, -0.5, nil, "+"}}))
	if want := "'=1+1,\" '@x\",a;'-1,\"a-b,c\"\n-1,-0.5,,'+\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", out.String(), err, want)
	}
}

func FuzzReader(f *testing.F) {
	for _, form := range savedForms {
		f.Add(form.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows, _ := readAll(strings.NewReader(text))
		previous := 1
		for _, row := range rows {
			if row.Line <= previous || row.Get("file") == "" || !isText(row.cells...) {
				t.Fatalf("after line %d: line %d has %q", previous, row.Line, row.cells)
			}
			previous = row.Line
		}
	})
}
