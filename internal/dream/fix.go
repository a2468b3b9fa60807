package dream

import "loregraph/internal/rawjson"

// Fix is the call that resolves a finding.
type Fix struct {
	Tool string         `json:"tool"`
	Args rawjson.Object `json:"args"`
}

// longestFix is the most bytes of arguments that a fix may have. A page of one
// finding must fit in a reply whole, because a fix that was cut would store cut text.
const longestFix = 24_000

func call(tool string, args ...rawjson.Member) Fix { return Fix{tool, rawjson.NewObject(args...)} }

func text(key, value string) rawjson.Member { return member(key, rawjson.String(value)) }

func member(key string, value rawjson.Value) rawjson.Member {
	return rawjson.Member{Key: key, Value: value}
}

func object(key string, members ...rawjson.Member) rawjson.Member {
	return member(key, rawjson.Value(rawjson.NewObject(members...)))
}

func list(key string, texts ...string) rawjson.Member {
	values := make([]rawjson.Value, len(texts))
	for i, t := range texts {
		values[i] = rawjson.String(t)
	}
	return member(key, rawjson.List(values...))
}

// batch joins fixes into one change.
func batch(fixes ...Fix) Fix {
	ops, _ := rawjson.Marshal(fixes) // cannot fail: the arguments are valid JSON
	return call("batch", member("ops", ops))
}

// patch changes the schema. It writes JSON, which is valid YAML and quotes every name.
func patch(sections ...rawjson.Member) Fix {
	return call("apply_schema", text("yaml", string(rawjson.NewObject(sections...))))
}
