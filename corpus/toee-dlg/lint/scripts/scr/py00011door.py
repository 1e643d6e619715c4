def san_use(attachee, triggerer):
	if triggerer:
		return 0
	else if attachee:
		return 1
