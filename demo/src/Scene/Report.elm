port module Scene.Report exposing (Model, Msg, fitted, init, rehearse, subscriptions, update, view)

{-| A report that prepares a glossary while it waits for its server. The page makes the request, and holds the
reply back as long as a slow server would, since the demo runs from any static host.
-}

import Dict
import Html exposing (Html, button, div, span, table, tbody, td, text, th, thead, tr)
import Html.Attributes exposing (class, disabled, id)
import Html.Events exposing (onClick)
import Process
import Set
import Task
import Words


{-| Takes how many milliseconds the server is to take.
-}
port fetchReport : Float -> Cmd msg


{-| Gives the report's title.
-}
port reportFetched : (String -> msg) -> Sub msg


type alias Sale =
    { product : String, amount : Int }


type alias Model =
    { manual : List String, sales : List Sale, loading : Bool, title : String, terms : Int, best : List Sale }


type Msg
    = Requested
    | Prepared
    | Arrived String


type alias Fixes =
    { glossary : Bool, totals : Bool }


serverMs : Float
serverMs =
    600


init : Model
init =
    { manual = [], sales = [], loading = False, title = "Best sellers", terms = 0, best = [] }


sample : List String
sample =
    List.map (Words.word 4) (List.range 1 1200)


{-| A small glossary, which the page times.
-}
rehearse : Model -> Model
rehearse model =
    { model | terms = List.length (glossary False sample) }


{-| Data of such a size that, on any machine, the glossary takes about half of the wait, and the totals less than that.
-}
fitted : Float -> Model
fitted rehearsalMs =
    let
        comparisonsInWait : Float
        comparisonsInWait =
            toFloat (List.length sample ^ 2) / 2 * serverMs / max 1 rehearsalMs

        sale : Int -> Sale
        sale n =
            Sale (Words.word 3 (modBy 900 (Words.scramble n))) (modBy 500 (Words.scramble (n + 1)))
    in
    { init
        | manual = List.map (Words.word 4) (List.range 1 (round (sqrt comparisonsInWait)))
        , sales = List.map sale (List.range 1 (round (comparisonsInWait / 6000)))
    }


update : Fixes -> Msg -> Model -> ( Model, Cmd Msg )
update fixes msg model =
    case msg of
        Requested ->
            ( { model | loading = True, best = [] }
            , Cmd.batch
                [ fetchReport serverMs
                , Task.perform (\() -> Prepared) (Process.sleep 0)
                ]
            )

        Prepared ->
            ( { model | terms = List.length (glossary fixes.glossary model.manual) }, Cmd.none )

        Arrived title ->
            ( { model | loading = False, title = title, best = totals fixes.totals model.sales |> List.sortBy (.amount >> negate) |> List.take 12 }
            , Cmd.none
            )


subscriptions : Sub Msg
subscriptions =
    reportFetched Arrived


glossary : Bool -> List String -> List String
glossary fixed words =
    let
        addNew : String -> List String -> List String
        addNew word seen =
            if List.member word seen then
                seen

            else
                word :: seen
    in
    if fixed then
        Set.toList (Set.fromList words)

    else
        List.foldl addNew [] words


totals : Bool -> List Sale -> List Sale
totals fixed figures =
    if fixed then
        figures
            |> List.foldl (\sale -> Dict.update sale.product (\sum -> Just (Maybe.withDefault 0 sum + sale.amount))) Dict.empty
            |> Dict.foldr (\product amount rest -> Sale product amount :: rest) []

    else
        List.foldl (addSale []) [] figures


addSale : List Sale -> Sale -> List Sale -> List Sale
addSale passed sale sums =
    case sums of
        [] ->
            sale :: passed

        sum :: rest ->
            if sum.product == sale.product then
                List.foldl (::) (Sale sum.product (sum.amount + sale.amount) :: rest) passed

            else
                addSale (sum :: passed) sale rest


view : Model -> Html Msg
view model =
    div []
        [ div [ class "controls" ]
            [ button [ id "load", class "primary", disabled (model.loading || List.isEmpty model.sales), onClick Requested ] [ text "Load the report" ]
            , span [ class "count" ] [ text (status model) ]
            ]
        , table []
            [ thead [] [ tr [] [ th [] [ text model.title ], th [] [ text "Sold" ] ] ]
            , tbody [] (List.map (\sale -> tr [] [ td [] [ text sale.product ], td [] [ text (String.fromInt sale.amount) ] ]) model.best)
            ]
        ]


status : Model -> String
status model =
    if model.loading then
        "Loading…"

    else if List.isEmpty model.best then
        ""

    else
        "Loaded, with a glossary of " ++ String.fromInt model.terms ++ " terms"
