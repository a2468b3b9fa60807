package httpserver

import (
	"cmp"
	"net/http"

	"loregraph/internal/fault"
	"loregraph/internal/toolkit"
)

// refuseCall is refuse for a failed call. The page also gets the failure in a person's words.
func refuseCall(w http.ResponseWriter, route toolRoute, err error) {
	e := fault.From(err)
	if !route.forPage || e.Plain == nil {
		refuse(w, err)
		return
	}
	sendJSON(w, cmp.Or(statusOf[e.Code], http.StatusInternalServerError), toolkit.RenderPlainError(err))
}
