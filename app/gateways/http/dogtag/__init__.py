"""The routes of NagaAgent's DogTag, under its field names, on Deskhand's duties."""
