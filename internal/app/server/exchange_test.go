package server_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/url"
	"testing"

	"github.com/huedex/huedex/internal/app/npy"
)

func TestVectorsGoInAndEverythingComesOut(t *testing.T) {
	s := newSite(t)
	red, green := s.id("shown/red.png"), s.id("shown/deep/green.png")
	var array bytes.Buffer
	must(t, npy.WriteHeader(&array, 2, 2))
	must(t, binary.Write(&array, binary.LittleEndian, []float32{1, 0, 0, 1}))
	upload := func(rows string) reply {
		return s.form("POST /v1/vectors/net", part{"vectors", "v.npy", array.Bytes()},
			part{"rows", "r.csv", []byte(rows)})
	}
	upload("id\n"+red+"\n").expect(400, "has 2 rows")
	upload("file\n/a.png\n/b.png\n").expect(400, "by key or id")
	upload("id\n"+red+"\n"+green+"\n").expect(200, `"stored":2`)
	search := "/v1/search?vector=" + url.QueryEscape("net=[0.1, 1]")
	same(t, s.get(search).hits(), []string{"green.png", "red.png"})

	body := fmt.Sprintf(`{"vectors": [{"id": %q, "values": [0, -1]}]}`, green)
	s.send("PATCH /v1/vectors/net", []byte(body)).expect(200)
	same(t, s.get(search).hits(), []string{"red.png", "green.png"})
	s.get("/v1/search?method=look+vector:name=net&like="+red).expect(200, `"method":"look+vector:name=net"`)

	s.get("/v1/export?neighbors=1&method=vector:name=net").expect(200, "neighbor_id\n", ","+green+"\n")
	s.get("/v1/export?format=npy").expect(400, "needs a method")
	s.send("DELETE /v1/vectors/net", nil).expect(200)
	s.get(search).expect(409)
}
