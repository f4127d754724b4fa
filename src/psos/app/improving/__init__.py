"""Practice, releases and corrections, as the owner sees and steers them."""
