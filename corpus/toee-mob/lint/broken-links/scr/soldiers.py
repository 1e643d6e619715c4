from toee import *

def san_dying(attachee, triggerer):
	return RUN_DEFAULT
