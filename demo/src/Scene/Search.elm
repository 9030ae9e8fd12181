module Scene.Search exposing (Model, Msg, init, update, view)

{-| A searchable table of places.
-}

import Collate
import Fuzzy
import Html exposing (Html, div, input, p, table, tbody, td, text, th, thead, tr)
import Html.Attributes exposing (autofocus, class, id, placeholder, value)
import Html.Events exposing (onInput)
import Html.Lazy
import Words


type alias Place =
    { name : String, region : String, people : Int }


type alias Model =
    { query : String, found : List Place }


type Msg
    = Typed String


places : List Place
places =
    List.range 1 1200
        |> List.map (\n -> Place (Words.word 4 n) (Words.word 3 (9000 + modBy 40 n)) (modBy 90000 (Words.scramble n)))


init : Model
init =
    { query = "", found = alphabetical True places }


update : Bool -> Msg -> Model -> Model
update fixed (Typed query) _ =
    { query = query
    , found = alphabetical fixed places |> List.filter (\place -> Fuzzy.matches query (place.name ++ " " ++ place.region))
    }


alphabetical : Bool -> List Place -> List Place
alphabetical fixed unsorted =
    if fixed then
        unsorted
            |> List.map (\place -> ( Collate.key place.name, place ))
            |> List.sortBy Tuple.first
            |> List.map Tuple.second

    else
        List.sortBy (\place -> Collate.key place.name) unsorted


view : Model -> Html Msg
view model =
    div []
        [ input [ id "query", class "query", placeholder "Search 1,200 places", autofocus True, value model.query, onInput Typed ] []
        , p [ class "count" ] [ text (matches (List.length model.found)) ]
        , table []
            [ thead [] [ tr [] (List.map (\heading -> th [] [ text heading ]) [ "Place", "Region", "People" ]) ]
            , tbody [] (List.map (Html.Lazy.lazy viewPlace) (List.take 40 model.found))
            ]
        ]


matches : Int -> String
matches count =
    if count == 1 then
        "1 place matches"

    else
        String.fromInt count ++ " places match"


viewPlace : Place -> Html msg
viewPlace place =
    tr [] (List.map (\cell -> td [] [ text cell ]) [ place.name, place.region, String.fromInt place.people ])
