from toee import *

def san_use(attachee, triggerer):
	return RUN_DEFAULT

def san_destroy(attachee, triggerer):
	return RUN_DEFAULT

def san_trap(trap, triggerer):
	return RUN_DEFAULT
