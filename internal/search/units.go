package search

import "strings"

// units leads from each way to write a unit to its first. Units are found in
// any letter case, except the spellings with a capital or a twin that has one:
// Mb is not MB, and mW is not MW.
var units = func() map[string]string {
	const list = `b,byte,bytes kb mb gb tb pb kib mib gib tib bit,bits kbit,Kb mbit,Mb gbit,Gb tbit,Tb
		bps kbps mbps gbps KBps MBps GBps
		ns us ms s,sec,secs,second,seconds min,mins,minute,minutes h,hr,hrs,hour,hours d,day,days
		w,wk,week,weeks mo,month,months y,yr,yrs,year,years am pm bc,bce
		nm um mm cm m,metre,metres,meter,meters km inch,inches ft,foot,feet yd mi,mile,miles mph kph,kmh
		ug,mcg mg g,gram,grams kg t lb,lbs oz ml cl dl l,litre,litres,liter,liters gal tsp tbsp
		c,celsius f,fahrenheit k M,million bn,billion hz khz mhz ghz
		mW kw mw gw wh kwh mWh mwh gwh mV v kv mv ma mah ah cal kcal j kj pa kpa bar psi db px pt em rem
		usd eur gbp jpy cny chf cad aud nzd sek nok dkk pln czk inr brl rub krw btc eth`
	table := map[string]string{}
	for spellings := range strings.FieldsSeq(list) {
		first, _, _ := strings.Cut(spellings, ",")
		for spelling := range strings.SplitSeq(spellings, ",") {
			table[spelling] = first
		}
	}
	return table
}()

// unitNamed returns the unit that a word after a number stands for.
func unitNamed(word string) (string, bool) {
	if name, ok := units[word]; ok {
		return name, true
	}
	name, ok := units[strings.ToLower(word)]
	return name, ok
}
