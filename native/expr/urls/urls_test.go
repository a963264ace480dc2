package urls

import (
	"net/url"
	"testing"
)

func FuzzDecode(f *testing.F) {
	f.Add("a+b%20%C3%a9")
	f.Add("100%-")
	f.Fuzz(func(t *testing.T, text string) {
		got, why := decode(make([]byte, len(text)), []byte(text))
		if want, err := url.QueryUnescape(text); why != unknown && ((why == valid) != (err == nil) || string(got) != want) {
			t.Fatalf("got %q, want %q, %v", got, want, err)
		}
	})
}

// FuzzParse compares the parts of the URLs that Go accepts too.
func FuzzParse(f *testing.F) {
	f.Add("https://user@a-b.example.com:80/p%20é?q=1&r#top")
	f.Add("a://1.2.3.4")
	f.Fuzz(func(t *testing.T, text string) {
		var got uri
		want, err := url.Parse(text)
		if got.parse([]byte(text)) != valid || err != nil || got.authority == nil {
			return
		}
		path, _ := url.PathUnescape(string(got.path))
		if host := got.part([]byte("HOST")); path != want.Path || string(got.query) != want.RawQuery || host != nil && string(host) != want.Hostname() {
			t.Fatalf("got %q, want %#v", got, want)
		}
	})
}
