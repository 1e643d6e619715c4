def san_dialog(npc, pc):
	first = second = [3, 1]
	first += (2,)
	first.append(5), first.extend('a'), first.insert(0, 4), first.remove('a')
	print second, first.pop(), first.index(1), first.count(3), 9 not in first
	first.sort(), first.reverse()
	print first[1:], first[::-2], first[-1], `first[:0]`, [n * 2 for n in first if n % 2]
	print len(first), min(first), max(first), sum(n for n in first), any(first), all([0])
	print sorted(first), list(reversed(first)), tuple(xrange(2)), range(5, 0, -2), next(iter(first))
	print zip('ab', first), list(enumerate('ab')), map(str, first), filter(None, [0, 1])
	print reduce(lambda a, b: a - b, first)
	ages = {'b': 2, 'a': 1, 9: 0}
	ages.update(dict(c=3)), ages.setdefault('a', 7)
	print ages.keys(), ages.values(), ages.items(), ages.get('z'), ages.has_key(9)
	print list(ages.iterkeys()), list(ages.itervalues()), list(ages.copy().iteritems()), ages.clear()
