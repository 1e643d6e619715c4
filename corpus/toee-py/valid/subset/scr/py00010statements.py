from toee import *

calls = 0

class Base(object):
	def __init__(self, size):
		self.size = size
	@staticmethod
	def unit():
		return 1
	@classmethod
	def smallest(cls):
		return cls(cls.unit())

class Double(Base):
	def __init__(self, size):
		super(Double, self).__init__(size * 2)

def count(step=1):
	global calls
	calls += step

def reads_too_soon():
	calls += 1

def san_dialog(npc, pc):
	for number in (1, 2):
		if number == 1:
			continue
		count(step=number)
	else:
		pass
	while calls:
		break
	while calls is None:
		assert False
	assert False
	try:
		reads_too_soon()
	except NameError, error:
		print type(error).__name__
	finally:
		del number
	box = Double.smallest()
	setattr(box, 'name', 'box')
	print getattr(box, 'size'), hasattr(box, 'lid'), isinstance(box, Base), issubclass(Base, Double)
	print callable(count), (lambda a, b=2: a - b)(5)
	raise ValueError(calls)
