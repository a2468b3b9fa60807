# Sums up the lines that test/skip wrote, which must be sorted. Their fields
# are: what is missing, how to get it, the package, the test.
BEGIN {
	FS = "\t"
	most_names = 3
}

function end_package() {
	if (tests > most_names)
		report = report " and " (tests - most_names) " more"
	tests = 0
}

{
	heading = "Without " $1 " (" $2 "):"
	if (heading != last_heading) {
		end_package()
		report = report "\n  " heading
	} else if ($3 != last_package) {
		end_package()
	}
	last_heading = heading
	last_package = $3

	tests++
	if (tests == 1)
		report = report "\n    " $3 ": " $4
	else if (tests <= most_names)
		report = report ", " $4
}

END {
	end_package()
	if (NR == 0)
		print "Nothing was skipped."
	else
		print "Skipped: " NR report
}
