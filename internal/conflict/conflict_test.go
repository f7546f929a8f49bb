package conflict

import (
	"math"
	"slices"
	"testing"

	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/model"
)

// What conflicts and what does not is tested through whole searches, in package retrieve.

var reader = Reader{lexicon.NewVocabulary(nil), model.Fitted()}

func TestSplit(t *testing.T) {
	got := Split("Dr. Wu pays 1.5% of\nthe rent. Really? Yes!\n房租5200元。每月付。\n1. Port: 80\nHost: web")
	if want := []string{"Dr. Wu pays 1.5% of\nthe rent.", "Yes!", "房租5200元。", "每月付。", "1. Port: 80", "Host: web"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestValues(t *testing.T) {
	only := func(text string) *value {
		values := reader.Read("it is "+text, Setting{}).values
		if values = slices.DeleteFunc(values, func(v *value) bool { return !v.isMeasured() }); len(values) != 1 {
			t.Fatalf("%q has the values %+v", text, values)
		}
		return values[0]
	}
	for _, c := range [][2]string{
		{"60s", "1 minute"}, {"500 ms", "0.5 s"}, {"12 months", "1 year"}, {"30 days", "1 month"}, {"两个小时", "120 min"}, {"二十五天", "25 days"},
		{"2k", "2,000"}, {"1,50 euros", "€1.50"}, {"$1.5k", "USD 1500"}, {"3万元", "¥30000"}, {"1GiB", "1024 MB"}, {"six weeks", "42 days"},
		{"2 pm", "14:00"}, {"12am", "0:00"}, {"下午3点半", "15:30"}, {"周五", "Fridays"}, {"July 6", "2026-07-06"}, {"7月6日", "6 July"}, {"v1.2.0", "v1.2"},
		{"1h30m", "90 minutes"}, {"1 hour 30 minutes", "5400s"}, {"1小时30分钟", "1.5 h"}, {"5m", "300s"}, {"$1.5M", "$1,500,000"}, {"£2m", "2 million pounds"}, {"1M", "1,000,000"},
		{"512M", "512 MB"}, {"512m", "512M"}, {"5m", "5 meters"}, {"twenty-five", "25"}, {"ninety days", "90 days"}, {"2.30pm", "14:30"}, {"$500 a month", "$6000 per year"}, {"$500/month", "$500"}, {"Ruby 3.0", "Ruby 3"}, {"200°C", "200 ℃"},
	} {
		if a, b := only(c[0]), only(c[1]); !a.equals(b) || !b.equals(a) || a.rivals(b) {
			t.Errorf("%q are not equal: %+v, %+v", c, a, b)
		}
	}
	for _, c := range [][2]string{
		{"10 MB", "10 GB"}, {"9 am", "9 pm"}, {"$500", "€500"}, {"2027-07-06", "2037-07-06"}, {"60s", "61s"}, {"6周", "6个月"},
		{"8443", "9443"}, {"3 retries", "five retries"}, {"5%", "8%"}, {"-5 degrees", "5 degrees"}, {"1.6.2", "1.6.3"}, {"Monday", "周二"},
		{"Python 3.1", "Python 3.10"}, {"$500 per month", "$500 a year"}, {"100 requests per second", "100 requests/min"}, {"200°C", "200°F"}, {"1h30m", "1h"}, {"twenty-five", "twenty"},
	} {
		if a, b := only(c[0]), only(c[1]); !a.rivals(b) || !b.rivals(a) {
			t.Errorf("%q are no rivals: %+v, %+v", c, a, b)
		}
	}
	for _, c := range [][2]string{{"10 MB", "20 minutes"}, {"3 cats", "4 dogs"}, {"9:00", "8443"}, {"May 3", "3 days"}} {
		if a, b := only(c[0]), only(c[1]); a.rivals(b) {
			t.Errorf("%q are of two kinds: %+v, %+v", c, a, b)
		}
	}
}

func TestReplaced(t *testing.T) {
	older := reader.Read("The timeout is 30s.", Setting{})
	for text, want := range map[string]bool{
		"Raised the timeout from 30s to 45s.": true, "Timeout: 45s (was 30 seconds)": true, "timeout 30s → 45s": true, "The timeout is ~~30s~~ 45s.": true,
		"Raised the timeout from 10s to 30s.": false, "The timeout counts from 30s after the start.": false, "Back off 10s → 30s → 90s": false,
	} {
		if got := (Pair{Older: older, Newer: reader.Read(text, Setting{})}).Replaced() == 1; got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func FuzzFeaturesAreNumbers(f *testing.F) {
	for _, seed := range []string{"- [09:00] We moved from MySQL to Postgres (was 30s) on 3 May 2026.", "| 端口 | 8443 |", "不再用飞鸽，借期改为30天。", "`a` #12 v1.2 9: 3点 ½ [x](y"} {
		f.Add(seed, "The port is 80.")
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		for _, sentence := range Split(a) {
			var features Features
			Pair{Older: reader.Read(sentence, Setting{}), Newer: reader.Read(b, Setting{}), Rarity: func(string) float64 { return 1 }}.Describe(&features)
			for _, feature := range features {
				if math.IsNaN(feature.Value) || math.IsInf(feature.Value, 0) {
					t.Errorf("%q, %q: %+v", sentence, b, feature)
				}
			}
		}
	})
}
