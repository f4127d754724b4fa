"""Which unit an everyday word means. Left to itself, Pint reads "F" as farads."""

# How a result is labelled, Pint's name, and the spellings.
_TABLE = """
°C | degC | c, celsius, centigrade
°F | degF | f, fahrenheit
K | kelvin | k, kelvin
mm | mm | millimeter
cm | cm | centimeter
m | m | meter
km | km | kilometer, kms
in | inch | inch, inches, "
ft | ft | foot, feet, '
yd | yd | yard
miles | mile | mi, mile
nmi | nmi | nautical mile
mg | mg | milligram
g | g | gram
kg | kg | kilo, kilogram, kgs
tonnes | tonne | t, tonne, metric ton
tons | ton | ton
US tons | short_ton | us ton, short ton
UK tons | long_ton | uk ton, long ton, imperial ton
oz | oz | ounce
lb | lb | lbs, pound
st | stone | stone
ml | ml | milliliter
cl | cl | centiliter
dl | dl | deciliter
l | liter | liter
US tsp | teaspoon | tsp, teaspoon
US tbsp | tablespoon | tbsp, tablespoon
US cups | cup | cup, us cup
US fl oz | fluid_ounce | fl oz, floz, fluid ounce, us fluid ounce
US pints | pint | pint, us pint
US quarts | quart | qt, quart, us quart
US gal | gallon | gal, gallon, us gallon
UK fl oz | imperial_fluid_ounce | uk fluid ounce, imperial fluid ounce
UK pints | imperial_pint | uk pint, imperial pint
UK gal | imperial_gallon | uk gallon, imperial gallon
acres | international_acre | acre
ha | hectare | hectare
ms | ms | millisecond
seconds | second | s, sec, second
minutes | minute | min, minute
hours | hour | h, hr, hour
days | day | day
weeks | week | week
months | month | month
years | year | yr, year
km/h | km/hour | kph, kmh
mph | mph | mph
knots | knot | knot
kcal | kcal | kilocalorie
kJ | kJ | kilojoule
J | J | joule
kWh | kWh | kilowatt hour, kilowatt-hour
W | W | watt
kW | kW | kilowatt
hp | hp | horsepower
bar | bar | bar
psi | psi | psi
kPa | kPa | kilopascal
hPa | hPa | hectopascal
atm | atm | atmosphere
bytes | byte | byte
bits | bit | bit
kB | kB | kilobyte
MB | MB | megabyte
GB | GB | gigabyte
TB | TB | terabyte
KiB | KiB | kibibyte
MiB | MiB | mebibyte
GiB | GiB | gibibyte
degrees | degree | °, deg, degree
rad | radian | radian
"""
_ROWS = [[cell.strip() for cell in line.split("|")] for line in _TABLE.strip().splitlines()]
UNITS = {word: (label, name) for label, name, words in _ROWS for word in (label.lower(), *words.split(", "))}
UNITS |= {f"{prefix}b": (f"{prefix}bit", f"{prefix}bit") for prefix in "MG"}
