module Collate exposing (key)

{-| Alphabetical order that ignores case and accents.
-}


key : String -> String
key name =
    List.foldl (\( accented, plain ) text -> String.replace accented plain text) (String.toLower name) accents


accents : List ( String, String )
accents =
    List.map2 Tuple.pair (String.split "" "áçéíñóöü") (String.split "" "aceinoou")
