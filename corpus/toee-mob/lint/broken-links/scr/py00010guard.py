from toee import *
from soldiers import *

def san_dialog(attachee, triggerer):
	return RUN_DEFAULT

def san_join(attachee, triggerer):
	return RUN_DEFAULT
