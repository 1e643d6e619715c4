import types

class Store(object):
	__items = {}
	@property
	def items(self): return Store.__items
	@items.setter
	def items(self, new): Store.__items = new
	def __str__(self): return 'a store of %d' % len(self.items)

class Old:
	size = property(lambda self: 1, lambda self, new: 1 / 0)
	def __repr__(self): return 'old'

def san_dialog(npc, pc):
	store, old = Store(), Old()
	store.items = {'key': None}
	print store, Store._Store__items, hasattr(store, 'items')
	print 'items' in dir(store), 'size' in dir(store), 'size' in dir(None)
	print type(Store).__name__, old.size, [old], type(store.items['key']) == types.NoneType
	old.size = 5
	print 'line\n', old.size
