total = 0

def twice(value):
	return value * 2

def count():
	global total
	total += 1
	return total
